import { inDigits, type TokensByRole } from '../../shared/views/tokens.ts'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isUndo } from '../store/rows/task.ts'
import { type CallRow, roleOf } from '../store/rows/work.ts'
import type { Store } from '../store/store.ts'

export function tokensByRole(calls: readonly CallRow[]): TokensByRole {
  const sums = { plan: 0, implement: 0, review: 0 }
  for (const call of calls) sums[roleOf(call)] += call.tokens
  return sums
}

export interface Ceiling {
  used: number
  maxTokens: number
}

/** Null while the run has tokens left, or has no ceiling. */
export function reachedCeiling(store: Store, { id, settings }: RunRow): Ceiling | null {
  const { maxTokens } = settings
  if (maxTokens === null) return null
  const used = store.calls.of(id).reduce((sum, { tokens }) => sum + tokens, 0)
  return used >= maxTokens ? { used, maxTokens } : null
}

export const ceilingInWords = ({ used, maxTokens }: Ceiling): string =>
  `The run has used ${inDigits(used)} tokens, and its ceiling is ${inDigits(maxTokens)}.`

/**
 * An undo most likely needs no tokens, so it goes ahead at the ceiling. Meanwhile the other calls
 * get no slot, and do not pause the run.
 */
export function yieldsToUndo(store: Store, run: RunRow, owner: string): boolean {
  if (!reachedCeiling(store, run) || run.baseline === 'failed') return false
  return store.tasks.of(run.id).some((task) => {
    const { state } = task
    const goesOn =
      state.is === 'landing' || ((state.is === 'queued' || state.is === 'working') && !state.hold)
    return isUndo(task) && goesOn && !`${owner}/`.startsWith(`${task.id}/`)
  })
}

/** Asked before each call, so work that is paid for still lands if it needs no other. */
export function pauseAtCeiling(store: Store, runId: string): boolean {
  return store.atomically(() => {
    const run = store.runs.require(runId)
    const ceiling = reachedCeiling(store, run)
    if (ceiling && !run.paused) {
      store.runs.patch(runId, { paused: true })
      recordEvent(store, { runId }, `Paused. ${ceilingInWords(ceiling)}`)
    }
    return ceiling !== null
  })
}
