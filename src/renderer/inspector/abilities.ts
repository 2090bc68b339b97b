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
  const underWay = isAtWork(task) || task.status === 'limited'
  const parked = task.status === 'held' || task.status === 'failed'
  const queued = task.status === 'queued'
  return {
    note: open && !takenOver && (underWay || queued || task.status === 'held'),
    stop: open && underWay,
    takeOver: open && !takenOver && (underWay || parked),
    retry: open && (parked || task.status === 'skipped'),
    skip: open && (parked || queued),
  }
}
