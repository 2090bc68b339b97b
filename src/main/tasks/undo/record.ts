import type { Undoing } from '../../store/rows/task-state.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Store } from '../../store/store.ts'
import { tasksOf, tellTask } from '../rows.ts'
import { beingUndone, hasLanded, isActive, isUndone } from '../state.ts'

// What follows for the other rows when work leaves the branch. Call these inside a transaction.

/** Once an undo has landed, on the head `was`. Does nothing for any other task. */
export function recordUndo(store: Store, { origin, runId }: TaskRow, was: string): void {
  if (origin.kind !== 'undo') return
  for (const { row } of origin.targets) {
    const isNamed = store.tasks.require(row).task.id === origin.of
    tellTask(store, row, { type: 'undone', how: 'undo', was, with: isNamed ? null : origin.of })
  }
  setBackDependents(store, runId)
}

export function recordUndone(store: Store, runId: string, gone: Map<string, Undoing>): void {
  for (const [id, undoing] of gone) tellTask(store, id, { type: 'undone', ...undoing })
  // An undo that a person has forestalled has nothing left to do.
  for (const { id, origin, state } of tasksOf(store, runId)) {
    if (origin.kind !== 'undo' || state.is === 'undone') continue
    const left = origin.targets.filter(
      ({ row, change }) => change && hasLanded(store.tasks.require(row)),
    )
    if (left.length === 0) tellTask(store, id, { type: 'dropped' })
  }
  setBackDependents(store, runId)
}

/** A task at work on what is leaving the branch stops, keeps its work, and waits for that to come back. */
export function setBackDependents(store: Store, runId: string): void {
  const tasks = tasksOf(store, runId)
  const leaving = beingUndone(tasks)
  const gone = new Set(
    tasks.flatMap((row) => (isUndone(row) || leaving.has(row.id) ? row.task.id : [])),
  )
  for (const row of tasks)
    if (isActive(row) && row.waitsFor.some((id) => gone.has(id)))
      tellTask(store, row.id, { type: 'interrupted' })
}
