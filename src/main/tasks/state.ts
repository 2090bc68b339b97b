import type { PlanTask } from '../../shared/plan/schema.ts'
import type { PermissionRequest } from '../../shared/views/permission.ts'
import type { Hold } from '../../shared/views/task.ts'
import { quoteTitle } from '../../shared/wording.ts'
import { runIsHalted } from '../capacity/halts.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Undoing } from '../store/rows/task-state.ts'
import type { TaskRow } from '../store/rows/task.ts'

/** A task's row, with what follows from the rows of the others. */
export interface Task extends TaskRow {
  /** The dependency that will not land. The task comes back when that one is retried. */
  blockedBy: PlanTask | null
}

export function withBlockers(run: RunRow, rows: readonly TaskRow[]): Task[] {
  const lost = new Map<string, PlanTask>()
  const blockers = new Map<string, PlanTask>()
  const leaving = beingUndone(rows)
  // A task's dependencies are all in earlier waves, so one pass is enough.
  for (const { id, task, state, wave, waitsFor } of rows.toSorted((a, b) => a.wave - b.wave)) {
    const waits = state.is === 'queued' || state.is === 'undone'
    const [blocker] = waits ? waitsFor.flatMap((id) => lost.get(id) ?? []) : []
    // A failure is final once the conductor graph has moved past its wave, and so past its retries.
    const failedForGood =
      state.is === 'failed' && run.settings.failurePolicy === 'continue' && wave < run.admitted
    if (blocker) blockers.set(id, blocker)
    const isOut = state.is === 'skipped' || state.is === 'undone' || leaving.has(id)
    if (blocker || failedForGood || isOut) lost.set(task.id, task)
  }
  return rows.map((row) => asTask(row, blockers.get(row.id) ?? null))
}

/** A row that has not changed gives the same task, so a tick of a large run allocates little. */
const made = new WeakMap<TaskRow, Task>()

function asTask(row: TaskRow, blockedBy: PlanTask | null): Task {
  const known = made.get(row)
  if (known?.blockedBy === blockedBy) return known
  const task = { ...row, blockedBy }
  made.set(row, task)
  return task
}

/** The landed rows that an undo is out to revert. Nothing is built on them until it lands or is skipped. */
export function beingUndone(rows: readonly TaskRow[]): Set<string> {
  const targets = rows.flatMap(({ origin, state }) =>
    origin.kind === 'undo' && ['queued', 'working', 'landing', 'failed'].includes(state.is)
      ? origin.targets.map(({ row }) => row)
      : [],
  )
  return new Set(targets)
}

/** An attempt at it is under way. */
export const isActive = ({ state }: TaskRow): boolean =>
  state.is === 'working' || state.is === 'landing'

export const waitsToStart = ({ state, blockedBy }: Task): boolean =>
  state.is === 'queued' && !blockedBy

export const isOpen = (task: Task): boolean => waitsToStart(task) || isActive(task)

export const hasLanded = ({ state }: TaskRow): boolean => state.is === 'landed'

export const isUndone = ({ state }: TaskRow): boolean => state.is === 'undone'

export const hasFailed = ({ state }: TaskRow): boolean => state.is === 'failed'

export const holdOf = ({ state }: TaskRow): Hold | null => ('hold' in state && state.hold) || null

/** What its agent waits for an answer to, in mid-turn. Such a hold does not halt the task. */
export function liveRequestOf(task: TaskRow): PermissionRequest | null {
  const request = holdOf(task)?.request
  return request && request.until !== null ? request : null
}

/** It would go on, but waits for a person. */
export const isHeld = (task: Task): boolean => isOpen(task) && holdOf(task) !== null

export const isTakenOver = (task: TaskRow): boolean => holdOf(task)?.kind === 'taken-over'

export const isHandedBack = ({ state }: TaskRow): boolean =>
  'handedBack' in state && state.handedBack

export function howUndone({ how, with: other }: Undoing): string {
  if (how === 'revert') return 'Its work was reverted by hand.'
  if (how === 'reset') return 'The branch was reset to a commit without its work.'
  return other === null ? 'You undid it.' : 'You undid a task that it depends on.'
}

/** Why it is not going on, or why its last attempt did not land. */
export function whyOf({ state, blockedBy }: Task): string | null {
  if (state.is === 'undone') return howUndone(state)
  if (blockedBy) return `It needs ${quoteTitle(blockedBy)}, which did not land.`
  if (state.is === 'skipped') return 'You skipped it.'
  if (state.is === 'failed') return state.failure.summary
  return ('after' in state && state.after?.summary) || null
}

export const taskIsHalted = (run: RunRow, task: TaskRow): boolean =>
  runIsHalted(run) ||
  run.approved === null ||
  !isActive(task) ||
  (holdOf(task) !== null && !liveRequestOf(task))

export const agentOf = (run: RunRow, task: TaskRow): string =>
  task.agent ?? task.task.agent ?? run.settings.agent

/** The id of the engine's run for an attempt at a task. */
export const attemptId = ({ id, attempt }: Pick<TaskRow, 'id' | 'attempt'>): string =>
  `${id}/${attempt}`
