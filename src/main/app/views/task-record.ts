import type { TaskState } from '../../store/rows/task-state.ts'
import { mergeOf } from '../../store/rows/task.ts'
import { holdOf, isActive, isHandedBack, isUndone, type Task, whyOf } from '../../tasks/state.ts'

/** A task as `export` prints it. Scripts rely on these fields: add to them, and change none. */
export function taskRecord(task: Task): object {
  const { state, consents, blockedBy, ...rest } = task
  return {
    ...rest,
    mergeOf: mergeOf(task),
    undone: isUndone(task),
    state: blockedBy || isUndone(task) ? 'skipped' : isActive(task) ? 'active' : state.is,
    why: whyOf(task),
    blocked: blockedBy !== null,
    hold: holdOf(task),
    handedBack: isHandedBack(task),
    accepted: consents.flatMap(({ kind, items }) => (kind === 'empty' ? 'no change' : items)),
    landing: landingOf(state),
  }
}

function landingOf(state: TaskState): object | null {
  if (state.is === 'landing')
    return { state: 'queued', at: state.since, alone: state.alone ?? !!state.suspicion }
  if (state.is === 'landed') return state.change && { state: 'landed', ...state.change }
  const failure = state.is === 'working' && state.returned
  return failure ? { state: 'returned', failure } : null
}
