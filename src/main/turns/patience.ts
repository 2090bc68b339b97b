import { InputError } from '../../shared/input-error.ts'
import { type Environment, variable } from '../process/environment.ts'

const SECONDS = { usual: 120, most: 3600 }

/** How long an agent keeps its slot while it waits for permission. */
export function patienceMs(env: Environment): number {
  const given = variable(env, 'DOWNBEAT_ASK_SECONDS') ?? String(SECONDS.usual)
  if (!/^\d+$/.test(given) || Number(given) > SECONDS.most) {
    throw new InputError(
      `DOWNBEAT_ASK_SECONDS must be a whole number from 0 to ${SECONDS.most}, not "${given}".`,
    )
  }
  return Number(given) * 1000
}
