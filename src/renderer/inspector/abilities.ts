import type { RunView } from '../../shared/views/run.ts'
import type { TaskStatus, TaskView } from '../../shared/views/task.ts'

const AT_WORK: TaskStatus[] = ['running', 'checking', 'repairing', 'landing']

export function isAtWork(task: TaskView): boolean {
  return AT_WORK.includes(task.status)
}

type Ability = 'note' | 'stop' | 'takeOver' | 'retry' | 'skip'

/** What the conductor can do with a task as it stands. */
export function abilitiesOf(run: RunView, task: TaskView): Record<Ability, boolean> {
  const open = run.status !== 'cancelled'
  const takenOver = task.hold?.kind === 'taken-over'
  // A task can wait for a limit before it has ever started.
  const waitsToStart =
    task.status === 'queued' || (task.status === 'limited' && task.spans.length === 0)
  const underWay = !waitsToStart && (isAtWork(task) || task.status === 'limited')
  const parked = task.status === 'held' || task.status === 'failed'
  return {
    note: open && !takenOver && (underWay || waitsToStart || task.status === 'held'),
    stop: open && underWay,
    takeOver: open && !takenOver && (underWay || parked),
    retry: open && (parked || (task.status === 'skipped' && !task.blocked)),
    skip: open && (parked || waitsToStart),
  }
}
