import { repair } from '../../engine/outcome.ts'
import type { Tools } from '../../store/tools.ts'
import { baseOf, parentsOf, workOf } from '../../workspace/work.ts'
import { recordProgress } from '../rows.ts'
import { holdTask, type TaskVisit } from '../visit.ts'
import { notConsentedTo } from './consent.ts'
import type { GateOutcome } from './gate-check.ts'
import { findHazards, findLargeNewFiles, type Hazard } from './hazards.ts'

/** Each hazard goes to the agent once, and then to a person. Null if there is none. */
export async function judgeHazards(
  tools: Tools<'store'>,
  visit: TaskVisit,
): Promise<GateOutcome | null> {
  const { task } = visit
  const items = (await unaccepted(visit)).map(({ text }) => text)
  if (items.length === 0) return null
  const text = 'Something that should not land is still there after a repair.'
  return warn(tools, visit, items) ?? holdTask(tools, task, { kind: 'hazard', text, items })
}

/** Call it before the work is saved, so that a file which the agent then deletes is never stored. */
export async function warnOfLargeFiles(
  tools: Tools<'store'>,
  visit: TaskVisit,
): Promise<GateOutcome | null> {
  // Only a snapshot can tell the agent's files from what set-up left.
  if (visit.task.litter.length > 0) return null
  const large = await findLargeNewFiles(visit.run.repo, visit.worktree.path)
  return warn(
    tools,
    visit,
    large.map(({ text }) => text),
  )
}

function warn(tools: Tools<'store'>, { task }: TaskVisit, items: string[]): GateOutcome | null {
  const unheard = items.filter((item) => !task.warnedOf.includes(item))
  if (unheard.length === 0) return null
  recordProgress(tools.store, task.id, { warnedOf: [...task.warnedOf, ...unheard] })
  return repair({ kind: 'hazard', summary: items.join(' ') })
}

async function unaccepted({ run, task, worktree }: TaskVisit): Promise<Hazard[]> {
  const hazards = await findHazards(run.repo, {
    worktree: worktree.path,
    tree: workOf(task).tree,
    parents: parentsOf(task, baseOf(task)),
  })
  const accepted = task.consents.flatMap(({ kind, items }) => (kind === 'hazard' ? items : []))
  const inFiles = hazards.flatMap(({ path, text }) => (path === null ? [] : [{ path, text }]))
  const lapsed = (await notConsentedTo(run, task, 'hazard', inFiles)).map(({ text }) => text)
  return hazards.filter(({ text }) => !accepted.includes(text) || lapsed.includes(text))
}
