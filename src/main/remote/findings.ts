import { InputError } from '../../shared/input-error.ts'
import { isConfined } from '../../shared/settings.ts'
import type { PreflightFinding } from '../../shared/views/repository.ts'
import { count, listInProse } from '../../shared/wording.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { readCargo, sortCopied } from './cargo.ts'
import { findRoute } from './route.ts'
import { rootCause } from './sdk.ts'
import { withServer } from './server.ts'

/** Says where the checks will run and what leaves this machine. It refuses what could never work. */
export async function requireWorkers(
  tools: Tools<'home' | 'env'>,
  run: Pick<RunRow, 'repo' | 'commands' | 'settings'>,
  signal: AbortSignal,
): Promise<PreflightFinding[]> {
  const { temporal } = run.settings
  if (temporal === null) return []
  const { route, workers } = await withServer(tools, temporal, signal, async (server) => {
    const route = await findRoute(run.repo, run.settings.remote)
    const workers = await server.roster(route.repository).catch((error: unknown) => {
      throw new InputError(
        `Temporal cannot be used at ${temporal}: ${rootCause(error)} Look at the address, and at the TEMPORAL_ variables or profile.`,
      )
    })
    return { route, workers }
  })
  await readCargo(run)
  const { travel, stay } = await sortCopied(run)
  const names = workers.map(({ name, platform }) => `${name} (${platform})`)
  const findings: (PreflightFinding | false)[] = [
    {
      level: 'info',
      text: `Checks run on workers, through Temporal at ${temporal}. Each commit is pushed to ${route.remote} under refs/downbeat/, and that ref is removed afterwards.`,
    },
    workers.length > 0 && {
      level: 'ok',
      text: `${count(workers.length, 'worker')} for ${route.repository}: ${listInProse(names)}.`,
    },
    !isConfined(run.settings) && {
      level: 'warning',
      text: "Nothing confines agents' code on a worker at this level: it can do whatever the worker's user can.",
    },
    travel.length > 0 && {
      level: 'warning',
      text: `Sent to the workers, and kept in Temporal's history: ${listInProse(travel)}.`,
    },
    stay.length > 0 && {
      level: 'warning',
      text: `Workers will not have ${listInProse(stay)}: files of copy stay here unless they are named for travel.`,
    },
  ]
  return findings.filter((finding) => finding !== false)
}
