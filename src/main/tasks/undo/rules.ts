import { quoteTitle } from '../../../shared/wording.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { isUndo, mergeOf, type TaskRow } from '../../store/rows/task.ts'
import { whyNoMoreTasks } from '../append.ts'
import { hasFailed, isOpen, type Task } from '../state.ts'

/** Why no task of the run can be undone now. */
export function whyNoUndo({ run, tasks }: { run: RunRow; tasks: Task[] }): string | false {
  const other = tasks.find((task) => isUndo(task) && (isOpen(task) || hasFailed(task)))
  if (!run.cancelled && (run.approved === null || run.replan))
    return 'No task can be undone while a plan is being made or reviewed. Approve the plan first.'
  return (
    whyNoMoreTasks({ run, tasks: [] }) ||
    (run.delivery?.state === 'working' && 'A delivery is under way.') ||
    (other !== undefined &&
      `Another undo, ${other.task.id}, has not landed yet. Let it land, or skip it, first.`)
  )
}

export function whyNotUndone(row: TaskRow): string | false {
  const { state, origin, task } = row
  const name = quoteTitle(task)
  if (state.is === 'undone') return `${name} has been undone already.`
  if (state.is !== 'landed') return `${name} has not landed. To go on without it, skip it.`
  if (origin.kind === 'undo') return `That is an undo. To have the work again, retry ${origin.of}.`
  if (mergeOf(row))
    return `${name} merged other people's commits. A revert of it would take them out of the base too, when the run is merged.`
  return !state.change && `${name} changed nothing, so there is nothing to undo.`
}
