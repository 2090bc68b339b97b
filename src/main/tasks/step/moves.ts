import type { Hold } from '../../../shared/views/task.ts'
import type { TaskState } from '../../store/rows/task-state.ts'
import { isByGit } from '../../store/rows/task.ts'
import { holdOf, howUndone, isTakenOver, type Task } from '../state.ts'
import type { Refusal, Stepped } from './events.ts'

type OpenState = Extract<TaskState, { is: 'queued' | 'working' }>

export const refuse = (refused: string): Refusal => ({ refused })

export const become = (
  task: Task,
  changes: Partial<Task>,
  said: string | null = null,
): Stepped => ({
  task: { ...task, ...changes },
  said,
})

export const TAKEN_OVER: Hold = {
  kind: 'taken-over',
  text: 'It is yours. When you hand it back, your work goes through the gate.',
  items: [],
}

export const WORKTREE_STAYS =
  'The worktree that you took over stays as it is until you delete the run.'

export function stillTheirs(task: Task): { hold?: Hold & { kind: 'taken-over' } } {
  const hold = holdOf(task)
  return hold?.kind === 'taken-over' ? { hold: { ...hold, kind: hold.kind } } : {}
}

/** With no hold. A task that a person touches leaves the merge queue, and comes back through its gate. */
export function reopened({ state }: Task): OpenState {
  switch (state.is) {
    case 'queued':
    case 'working':
      return { ...state, hold: undefined }
    case 'landing':
      return { is: 'working', handedBack: false }
    case 'failed':
      return { is: 'queued', handedBack: false, after: state.failure }
    default:
      return { is: 'queued', handedBack: false }
  }
}

/** An undone task, ready to be done again from the run's head. A person's own worktree stays as it is. */
export function afresh(task: Task): Task {
  const { state } = task
  if (state.is !== 'undone' || isTakenOver(task)) return task
  const landed = state.change ? `It landed as commit ${state.change.commit.slice(0, 7)}.` : ''
  const how =
    state.how !== 'undo'
      ? howUndone(state)
      : `The conductor undid ${state.with ? 'a task that it depends on' : 'it'}.`
  // What git did by itself it can do again, with no agent to tell.
  const after = isByGit(task) ? undefined : { summary: `${landed} ${how}`.trim(), afresh: true }
  return {
    ...task,
    state: { is: 'queued', handedBack: false, after },
    base: null,
    work: null,
    litter: [],
    files: [],
    summary: '',
    unfinished: null,
    trial: null,
    review: null,
    told: [],
    consents: [],
    denials: [],
    refusals: [],
  }
}
