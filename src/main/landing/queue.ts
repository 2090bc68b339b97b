import type { TaskFailure, TaskState } from '../store/rows/task-state.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { tellTask } from '../tasks/rows.ts'

export type Queued = Extract<TaskState, { is: 'landing' }> & { id: string; task: TaskRow }

/** The tasks that wait to land, in the order in which they came. */
export const landingQueue = (tasks: readonly TaskRow[]): Queued[] =>
  tasks
    .flatMap((task) => (task.state.is === 'landing' ? { ...task.state, id: task.id, task } : []))
    .sort((a, b) => a.since - b.since)

/** A person may have stopped, skipped or written to the task since the batch was made. */
export function isStillQueued(store: Store, { id, work }: TaskRow): boolean {
  const now = store.tasks.require(id)
  return now.state.is === 'landing' && now.work?.commit === work?.commit
}

export function sendBack(store: Store, task: TaskRow, failure: TaskFailure): void {
  store.atomically(() => {
    if (isStillQueued(store, task)) tellTask(store, task.id, { type: 'returned', failure })
  })
}
