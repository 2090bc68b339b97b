import { mergeBase } from '../git/revisions.ts'
import type { RunRow } from '../store/rows/run.ts'
import { newBaseOf } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { tasksOf, tellTask } from '../tasks/rows.ts'
import { recordUndone } from '../tasks/undo/record.ts'
import { findTakenBack } from './taken-back.ts'

/**
 * Makes the tasks' states follow what a person has done to the branch. It runs no check, so it may
 * come before the tip is judged, and it follows the branch back if that tip is taken off again.
 */
export async function noticeTip(store: Store, run: RunRow, tip: string): Promise<boolean> {
  if (tip === (run.noticedTip ?? run.head)) return false
  const tasks = tasksOf(store, run.id)
  const { gone, back } = await findTakenBack(run, tasks, tip)
  if (gone.size + back.length === 0 && run.noticedTip === null) return false
  const updates = tasks.flatMap((task) => (back.includes(task.id) && newBaseOf(task)) || [])
  const base = tasks.some((task) => gone.has(task.id) && newBaseOf(task))
    ? await mergeBase(run.repo, run.base.commit, tip)
    : updates.at(-1)
  return store.atomically(() => {
    const now = store.runs.get(run.id)
    if (now?.head !== run.head || now.noticedTip !== run.noticedTip || now.movingTo) return false
    for (const id of back) tellTask(store, id, { type: 'restored' })
    recordUndone(store, run.id, gone)
    store.runs.patch(run.id, {
      noticedTip: tip === run.head ? null : tip,
      base: { ...now.base, commit: base ?? now.base.commit },
    })
    return true
  })
}
