import { code } from '../../../shared/markdown.ts'
import { count, listInProse } from '../../../shared/wording.ts'
import type { Run } from '../../engine/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { reportTrouble } from '../../store/trouble.ts'
import { inWords } from '../../tasks/agent/refusals.ts'
import { wantsReview } from '../../tasks/review/review-task.ts'
import { tellTask } from '../../tasks/rows.ts'
import { agentOf, isHandedBack, taskIsHalted } from '../../tasks/state.ts'
import { recordUndo } from '../../tasks/undo/record.ts'
import { mustWaitForPerson } from '../../tasks/visit.ts'
import type { RunRows } from '../run-rows.ts'

/** Wakes a task's pipeline when what it waits for has come, or takes its ending into the task's row. */
export function steerTask(
  tools: Tools<'store' | 'engine'>,
  rows: RunRows,
  task: TaskRow,
  attempt: Run,
): void {
  const { store, engine } = tools
  switch (attempt.status) {
    case 'waiting':
      if (waitIsOver(rows, task, attempt)) engine.wake(attempt.id)
      return
    case 'done':
      // It ended without landing, so a person has accepted that nothing needed changing.
      tellTask(store, task.id, { type: 'landed', change: null, workedMs: null })
      recordUndo(store, task, rows.run.head)
      return
    case 'needs-human': {
      const { repairs } = attempt.ledger
      const summary = [
        attempt.detail,
        repairs > 0 && `${count(repairs, 'repair')} did not mend it.`,
        task.denials.length > 0 && `Its agent was refused ${listInProse(task.denials.map(code))}.`,
        ...task.refusals.map((refused) => `${inWords(refused)} was refused.`),
      ]
        .filter(Boolean)
        .join(' ')
      tellTask(store, task.id, { type: 'failed', summary })
      return
    }
    case 'failed':
      // A step broke its contract, or threw under 0.1.0. The agent's work is not at fault.
      tellTask(store, task.id, { type: 'interrupted' })
      reportTrouble(store, task.runId, {
        title: `“${task.task.title}” could not go on.`,
        detail: `${attempt.detail} Its work is kept. Mend the cause, then resume; or skip the task.`,
        checkId: null,
      })
      return
    default:
  }
}

function waitIsOver({ run, slots }: RunRows, task: TaskRow, { wait, state }: Run): boolean {
  switch (wait?.name) {
    case 'agent': {
      const slot = slots.find(({ id }) => id === task.id)
      return (
        taskIsHalted(run, task) ||
        (isHandedBack(task) && state !== 'prepare') ||
        slot?.granted !== false ||
        slot.agent !== agentOf(run, task)
      )
    }
    case 'review':
      return !wantsReview(run, task) || task.notes.length > 0 || isHandedBack(task)
    case 'landing':
      return task.state.is !== 'landing'
    default:
      return !mustWaitForPerson(run, task)
  }
}
