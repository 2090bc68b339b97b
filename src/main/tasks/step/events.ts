import type { PermissionRequest } from '../../../shared/views/permission.ts'
import type { Hold } from '../../../shared/views/task.ts'
import type { Suspicion, TaskFailure, Undoing } from '../../store/rows/task-state.ts'
import type { Progress } from '../../store/rows/task.ts'
import type { Task } from '../state.ts'

/** What a person may ask of a task. */
export type Decision =
  | { type: 'note'; text: string }
  | { type: 'retry'; note?: string; agent?: string }
  /** `requestId` makes sure that the answer is to the request that the person saw. */
  | { type: 'allow'; commands: string[]; once?: boolean; requestId?: string }
  | { type: 'deny'; requestId?: string }
  | { type: 'takeOver'; hasWorktree: boolean }
  | { type: 'stop' | 'skip' | 'accept' | 'handBack' }

/** What Downbeat itself reports. One that comes too late, as after a person's decision, is refused. */
export type Occurrence =
  | { type: 'started' }
  | { type: 'progressed'; changes: Partial<Progress> }
  | { type: 'notesHeard' }
  /** The oldest note has reached the agent in mid-turn. */
  | { type: 'noteArrived'; text: string }
  | { type: 'held'; hold: Hold }
  /** Its agent waits in mid-turn for permission; or, `withdrawn`, no longer needs a person for it. */
  | { type: 'asked'; request: PermissionRequest }
  | { type: 'withdrawn' }
  /** A person's answer has reached the agent. */
  | { type: 'answerGiven'; id: string }
  | { type: 'callEnded' }
  /** The agent of a taken-over task is gone, and this command resumes its session. */
  | { type: 'sessionFreed'; command: string }
  /** The gate starts over, with whatever the worktree holds now. */
  | { type: 'gateBegan' }
  | { type: 'queuedToLand'; at: number }
  | { type: 'batched'; batch: string }
  /** A batch has failed, and the queue is made up afresh. */
  | { type: 'unbatched'; suspicion?: Suspicion }
  | { type: 'returned'; failure: TaskFailure }
  | { type: 'caughtUp'; changes: Partial<Progress> }
  | { type: 'landed'; change: { from: string; commit: string } | null; workedMs: number | null }
  | ({ type: 'undone' } & Undoing)
  /** Its undone work is on the branch again. */
  | { type: 'restored' }
  /** The task that it was undone with is being retried. */
  | { type: 'redone' }
  | { type: 'failed'; summary: string }
  /** The attempt broke down through no fault of the work. */
  | { type: 'interrupted' }
  | { type: 'requeued' }
  | { type: 'reassigned'; agent: string }
  | { type: 'dropped' }

export type TaskEvent = Decision | Occurrence

/** `said` is the line for the history, where the event deserves one. */
export interface Stepped {
  task: Task
  said: string | null
}

export interface Refusal {
  refused: string
}
