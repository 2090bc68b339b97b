import { splitAgent } from '../../shared/settings.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { reviewOf } from '../tasks/evidence.ts'
import { reviewerOf } from '../tasks/review/owner.ts'
import { wantsReview } from '../tasks/review/review-task.ts'
import { agentOf, isActive } from '../tasks/state.ts'
import type { RunRows } from './run-rows.ts'
import { standIn } from './switch-provider.ts'

/** Another CLI than the author's, where one is signed in and not limited: a model is a poor judge of its own habits. */
export function chooseReviewer(rows: RunRows, task: TaskRow): string {
  const author = agentOf(rows.run, task)
  return rows.run.settings.reviewer ?? standIn(rows, splitAgent(author).provider) ?? author
}

/** Whether the task's review has anything to do now: to go on, or to be put away. */
export function reviewIsDue(
  store: Store,
  rows: RunRows,
  task: TaskRow,
  holdsWorktree: boolean,
): boolean {
  const owner = reviewerOf(task.id)
  if (wantsReview(rows.run, task)) {
    const slot = rows.slots.find(({ id }) => id === owner)
    return slot?.granted !== false || slot.agent !== chooseReviewer(rows, task)
  }
  if (!holdsWorktree) return false
  const isOver = reviewOf(task)?.is !== 'wanted' || !isActive(task) || rows.run.cancelled
  return (
    isOver ||
    store.calls.of(task.runId).some((call) => call.owner === owner && call.endedAt === null)
  )
}
