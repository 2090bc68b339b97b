import { describeOpenings, type Opening } from '../../../shared/sandbox.ts'
import { isConfined } from '../../../shared/settings.ts'
import { blockedIn } from '../../process/sandbox/blocked.ts'
import { recordEvent } from '../../store/history.ts'
import type { Tools } from '../../store/tools.ts'
import { objectionTo } from '../../workspace/sandbox.ts'

/** Records what the sandbox blocked, going by some output. Gives the part that a person can allow. */
export async function noteBlocked(
  tools: Tools<'store' | 'home' | 'env'>,
  about: Parameters<typeof recordEvent>[1],
  output: () => string | Promise<string>,
): Promise<Opening[]> {
  const run = tools.store.runs.require(about.runId)
  const blocked = isConfined(run.settings) ? blockedIn(await output()) : []
  if (blocked.length === 0) return []
  const text = `The sandbox blocked ${describeOpenings(blocked)}.`
  const taskId = about.task?.id ?? null
  const isNews = !tools.store.events
    .of(run.id)
    .some((said) => said.text === text && said.taskId === taskId)
  if (isNews) recordEvent(tools.store, about, text)
  const env = await tools.env
  return blocked.filter((opening) => objectionTo(tools, run.repo, opening, env) === null)
}
