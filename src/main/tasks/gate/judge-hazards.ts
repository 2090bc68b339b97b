import { repair } from '../../engine/outcome.ts'
import type { Tools } from '../../store/tools.ts'
import { baseOf, parentsOf, workOf } from '../../workspace/work.ts'
import { holdTask, type TaskVisit } from '../visit.ts'
import { notConsentedTo, wasAccepted } from './consent.ts'
import type { GateOutcome, GateVisit } from './gate-check.ts'
import { findHazards, findLargeNewFiles, type Hazard } from './hazards.ts'
import { mayTell } from './tell-agent.ts'

/** Each hazard goes to the agent once, and then to a person. Null if there is none. */
export async function judgeHazards(
  tools: Tools<'store'>,
  visit: GateVisit,
): Promise<GateOutcome | null> {
  const { task } = visit
  const hazards = await unaccepted(visit)
  const items = hazards.map(({ text }) => text)
  if (items.length === 0) return null
  const text = 'Something that should not land is still there after a repair.'
  return warn(tools, visit, hazards) ?? holdTask(tools, task, { kind: 'hazard', text, items })
}

/** Call it before the work is saved, so that a file which the agent then deletes is never stored. */
export async function warnOfLargeFiles(
  tools: Tools<'store'>,
  visit: GateVisit,
): Promise<GateOutcome | null> {
  // Only a snapshot can tell the agent's files from what set-up left.
  if (visit.task.litter.length > 0) return null
  const large = await findLargeNewFiles(visit.run.repo, visit.worktree.path)
  return warn(tools, visit, large)
}

function warn({ store }: Tools<'store'>, visit: GateVisit, hazards: Hazard[]): GateOutcome | null {
  const subjects = hazards.map(({ path }) => path ?? '.git')
  if (hazards.length === 0 || !mayTell(store, visit, 'hazard', { subjects })) return null
  return repair(
    { kind: 'hazard', summary: hazards.map(({ text }) => text).join(' ') },
    { free: true },
  )
}

async function unaccepted({ run, task, worktree }: TaskVisit): Promise<Hazard[]> {
  const hazards = await findHazards(run.repo, {
    worktree: worktree.path,
    tree: workOf(task).tree,
    parents: parentsOf(task, baseOf(task)),
  })
  const inGit = hazards.filter(
    ({ path, text }) => path === null && !wasAccepted(task, 'hazard', text),
  )
  const inFiles = hazards.flatMap(({ path, text }) => (path === null ? [] : [{ path, text }]))
  return [...inGit, ...(await notConsentedTo(run, task, 'hazard', inFiles))]
}
