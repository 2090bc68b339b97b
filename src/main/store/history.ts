import { randomUUID } from 'node:crypto'
import type { TaskRow } from './rows/task.ts'
import type { Store } from './store.ts'

/** Adds a line to the history of a run or a task. `by` is where a person decided it. */
export function recordEvent(
  store: Store,
  about: { runId: string; task?: TaskRow['task'] },
  text: string,
  by: string | null = null,
): void {
  const taskId = about.task?.id ?? null
  store.events.put({ id: randomUUID(), runId: about.runId, taskId, at: store.now(), by, text })
}
