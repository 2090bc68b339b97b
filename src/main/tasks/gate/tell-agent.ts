import type { Told } from '../../store/rows/evidence.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Store } from '../../store/store.ts'
import { workOf } from '../../workspace/work.ts'
import { recordProgress } from '../rows.ts'

/**
 * Whether the agent is to be sent back about something, which happens at most `times` for a task, and
 * never twice about one tree. Asked again in the same visit, as after a crash, it answers the same.
 */
export function mayTell(
  store: Store,
  { task, key }: { task: TaskRow; key: string },
  about: Told['about'],
  times: number,
): boolean {
  const { told } = store.tasks.require(task.id)
  const { tree } = workOf(task)
  const earlier = told.filter((entry) => entry.about === about)
  if (earlier.some(({ visit }) => visit === key)) return true
  if (earlier.length >= times || earlier.some((entry) => entry.tree === tree)) return false
  recordProgress(store, task.id, { told: [...told, { about, tree, visit: key }] })
  return true
}
