import { randomUUID } from 'node:crypto'
import { splitAgent } from '../../../shared/settings.ts'
import type { CallResult } from '../../agents/call.ts'
import type { CallRow } from '../../store/rows/work.ts'
import type { Fleet } from '../fleet.ts'
import type { Control } from '../halts.ts'
import { requestSlot } from '../slots.ts'
import { blocksOn } from './blocks.ts'
import { followCall, type Turn } from './follow-call.ts'

export type TurnResult =
  | { kind: 'done'; result: CallResult }
  | { kind: 'failed'; message: string }
  /** Ask again, with the same key, once the slot is granted or the halt is over. */
  | { kind: 'waiting'; for: 'agent' | 'person' }

/** After these a session is of no more use, and the next call starts a fresh one. */
const ENDS_SESSION = ['context-full', 'session-unknown']
const MAX_FRESH_STARTS = 5

/**
 * Gets one answer from an agent, over as many calls as limits, faults and interruptions make it
 * take. It keeps nothing in memory: asked again, it replays what is recorded and goes on from there.
 */
export async function takeTurn(fleet: Fleet, turn: Turn, control: Control): Promise<TurnResult> {
  const { store } = fleet
  for (;;) {
    const history = store.calls
      .of(turn.runId)
      .filter(({ owner, attempt }) => owner === turn.owner && attempt === turn.attempt)
    const calls = history.filter((call) => call.turn === turn.key)
    const last = calls.at(-1)
    if (last && (last.verdict === null || last.verdict === 'done')) {
      const result = await followCall(fleet, turn, last, control)
      if (result.verdict.kind === 'done') return { kind: 'done', result }
      continue
    }
    const freshStarts = calls.filter(({ verdict }) => ENDS_SESSION.includes(verdict ?? '')).length
    if (
      last &&
      (last.verdict === 'failed' || last.verdict === 'stalled' || freshStarts > MAX_FRESH_STARTS)
    ) {
      return { kind: 'failed', message: last.message }
    }
    if (control.halted()) return { kind: 'waiting', for: 'person' }
    const begun = store.atomically(() =>
      beginCall(fleet, turn, turn.sharesSession ? history : calls),
    )
    if (!begun) return { kind: 'waiting', for: 'agent' }
  }
}

/** Records the next call, if a slot is granted and the provider has not closed since. */
function beginCall({ store }: Fleet, turn: Turn, earlier: CallRow[]): boolean {
  const { runId, owner, kind, label, attempt } = turn
  const agent = turn.agent()
  const slot = requestSlot(store, runId, owner, agent)
  if (!slot.granted) return false
  if (!slot.probe && blocksOn(store.blocks.all(), agent).length > 0) {
    store.slots.put({ ...slot, granted: false })
    return false
  }
  const { provider, model } = splitAgent(agent)
  const last = earlier.at(-1)
  const resumable = last?.provider === provider && !ENDS_SESSION.includes(last.verdict ?? '')
  const { id } = store.calls.put({
    id: randomUUID(),
    runId,
    owner,
    turn: turn.key,
    kind,
    label,
    attempt,
    provider,
    model,
    resume: resumable ? last.sessionId : null,
    notes: turn.takeNotes?.() ?? [],
    startedAt: Date.now(),
    endedAt: null,
    verdict: null,
    message: '',
    sessionId: null,
    tokens: 0,
  })
  store.slots.put({ ...slot, call: id })
  return true
}
