import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'

/** The time in a task's calls and checks. Waits for limits, slots and people say nothing of its size. */
export function timeWorked(store: Store, { id, runId }: TaskRow): number {
  return [
    ...store.calls.of(runId).filter(({ owner }) => owner === id),
    ...store.checks.of(runId).filter(({ tasks }) => tasks.includes(id)),
  ].reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? store.now()) - startedAt, 0)
}
