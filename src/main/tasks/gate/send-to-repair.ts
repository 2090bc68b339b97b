import { describeFailure } from '../../checks/execute.ts'
import { needsHuman, repair } from '../../engine/outcome.ts'
import type { TaskFailure } from '../../store/rows/task-state.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Store } from '../../store/store.ts'
import { workOf } from '../../workspace/work.ts'
import { recordProgress } from '../rows.ts'
import type { GateOutcome } from './gate-check.ts'

/** A repair that changed nothing would fail the same way for the rest of the budget. */
export function sendToRepair(store: Store, task: TaskRow, failure: TaskFailure): GateOutcome {
  // Being overtaken is nobody's fault.
  const free = failure.kind !== 'check'
  if (!failure.command) return repair(failure, { free })
  const { tree } = workOf(task)
  const lastCall = store.calls.of(task.runId).findLast(({ owner }) => owner === task.id)?.id ?? ''
  if (task.lastFailed?.tree === tree && task.lastFailed.call !== lastCall)
    return needsHuman(`${describeFailure(failure.command)} again, on files that had not changed.`)
  recordProgress(store, task.id, { lastFailed: { tree, call: lastCall } })
  return repair(failure, { free })
}
