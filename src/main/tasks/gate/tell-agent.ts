import type { Told } from '../../store/rows/evidence.ts'
import type { Store } from '../../store/store.ts'
import { recordProgress } from '../rows.ts'
import type { GateVisit } from './gate-check.ts'

/**
 * Whether the agent is to be sent back: at most `times` about one thing, and only with a subject
 * that is news to it. Asked again in the same visit, as after a crash, it answers the same.
 */
export function mayTell(
  store: Store,
  { task, key }: GateVisit,
  about: Told['about'],
  { subjects, times = Infinity }: { subjects: string[]; times?: number },
): boolean {
  const { told } = store.tasks.require(task.id)
  const earlier = told.filter((entry) => entry.about === about)
  if (earlier.some(({ visit }) => visit === key)) return true
  const heard = earlier.flatMap((entry) => entry.subjects)
  if (earlier.length >= times || subjects.every((subject) => heard.includes(subject))) return false
  recordProgress(store, task.id, { told: [...told, { about, subjects, visit: key }] })
  return true
}
