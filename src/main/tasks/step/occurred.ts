import { holdInBrief } from '../../../shared/views/task.ts'
import type { TaskState } from '../../store/rows/task-state.ts'
import { holdOf, howUndone, isActive, isTakenOver, liveRequestOf, type Task } from '../state.ts'
import type { Occurrence, Refusal, Stepped } from './events.ts'
import {
  afresh,
  become,
  refuse,
  reopened,
  stillTheirs,
  TAKEN_OVER,
  WORKTREE_STAYS,
} from './moves.ts'
import { answerGiven, asked, callEnded } from './permission.ts'

export function occurred(task: Task, event: Occurrence): Stepped | Refusal {
  const { state } = task
  const tooLate = refuse(`The task is ${state.is}, so it cannot have been ${event.type}.`)
  switch (event.type) {
    case 'progressed':
      return become(task, event.changes)
    case 'notesHeard':
      return become(task, { notes: [] })
    case 'noteArrived':
      if (task.notes[0] !== event.text) return tooLate
      return become(task, { notes: task.notes.slice(1) }, 'The note reached the agent at work.')
    case 'started':
      if (state.is !== 'queued' || task.blockedBy) return tooLate
      return become(task, {
        state: { ...state, is: 'working' },
        attempt: task.attempt + 1,
        lastFailed: null,
      })
    case 'held':
      // A person who has spoken meanwhile is heard first.
      if (state.is !== 'working' || state.hold || task.notes.length > 0) return tooLate
      return become(
        task,
        { state: { ...state, hold: event.hold } },
        `Held for you. ${holdInBrief(event.hold)}`,
      )
    case 'asked':
      return asked(task, event.request) ?? tooLate
    case 'withdrawn':
      return liveRequestOf(task) ? become(task, { state: reopened(task) }) : tooLate
    case 'answerGiven':
      return answerGiven(task, event.id)
    case 'callEnded':
      return state.is === 'working' || state.is === 'queued' ? callEnded(task) : tooLate
    case 'sessionFreed':
      if ((state.is !== 'working' && state.is !== 'queued') || !isTakenOver(task)) return tooLate
      return become(task, { state: { ...state, hold: { ...TAKEN_OVER, items: [event.command] } } })
    case 'gateBegan':
      if (state.is !== 'working') return tooLate
      return become(task, {
        state: { ...state, handedBack: false, returned: undefined },
        // Leave to do a thing once is not kept for a later turn.
        answers: task.answers.filter(({ grant, words }) => grant === 'run' || words !== null),
      })
    case 'queuedToLand':
      if (state.is !== 'working' || state.hold || state.handedBack || state.returned) return tooLate
      if (task.notes.length > 0) return tooLate
      return become(task, { state: { is: 'landing', since: event.at } })
    case 'batched':
      if (state.is !== 'landing') return tooLate
      return become(task, { state: { ...state, batch: event.batch } })
    case 'unbatched':
      if (state.is !== 'landing') return tooLate
      return become(task, {
        state: { is: 'landing', since: state.since, suspicion: event.suspicion },
      })
    case 'returned':
      if (state.is !== 'landing') return tooLate
      return become(task, {
        state: { is: 'working', handedBack: false, returned: event.failure },
        conflicts: task.conflicts + Number(event.failure.kind !== 'check'),
      })
    case 'caughtUp': {
      if (state.is !== 'working') return become(task, event.changes)
      // What failed in the queue was the merge, so a repair has to change that.
      const tree = state.returned?.command && event.changes.work?.tree
      return become(task, {
        ...event.changes,
        lastFailed: tree && task.lastFailed ? { ...task.lastFailed, tree } : task.lastFailed,
        state: { ...state, returned: undefined },
      })
    }
    case 'landed': {
      // Git is the truth: a commit on the branch has landed, whatever was decided meanwhile.
      if (state.is === 'landed' || (!event.change && (!isActive(task) || holdOf(task))))
        return tooLate
      const { change, workedMs } = event
      return become(task, {
        state: { is: 'landed', change, ...stillTheirs(task) },
        workedMs,
        blockedBy: null,
      })
    }
    case 'undone': {
      if (state.is !== 'landed') return tooLate
      const { type: _, ...undoing } = event
      const undoneCommits = [...task.undoneCommits, ...(state.change ? [state.change.commit] : [])]
      return become(
        task,
        { state: { ...state, is: 'undone', ...undoing }, undoneCommits },
        `Undone. ${howUndone(undoing)}`,
      )
    }
    case 'restored':
      if (state.is !== 'undone') return tooLate
      return become(
        task,
        { state: { is: 'landed', change: state.change, ...stillTheirs(task) }, blockedBy: null },
        'Its work is on the branch again.',
      )
    case 'redone':
      if (state.is !== 'undone' || isTakenOver(task)) return tooLate
      return become(afresh(task), {}, 'It follows the task that it was undone with.')
    case 'failed': {
      if (!isActive(task)) return tooLate
      const failure = { summary: event.summary }
      const next: TaskState = isTakenOver(task)
        ? { is: 'queued', handedBack: false, after: failure, ...stillTheirs(task) }
        : { is: 'failed', failure }
      return become(task, { state: next }, `Failed. ${event.summary}`)
    }
    case 'interrupted': {
      if (!isActive(task)) return tooLate
      const { handedBack, after } = reopened(task)
      const hold = holdOf(callEnded(task).task) ?? undefined
      return become(task, { state: { is: 'queued', hold, handedBack, after } })
    }
    case 'requeued':
      return state.is === 'failed' ? become(task, { state: reopened(task) }) : tooLate
    case 'reassigned':
      return state.is === 'landed' ? tooLate : become(task, { agent: event.agent })
    case 'dropped':
      if (state.is === 'landed' || state.is === 'dropped') return tooLate
      return become(
        task,
        { state: { is: 'dropped', ...stillTheirs(task) }, blockedBy: null },
        isTakenOver(task) ? `A later plan has taken its place. ${WORKTREE_STAYS}` : null,
      )
  }
}
