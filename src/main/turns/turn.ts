import { randomUUID } from 'node:crypto'
import { splitAgent } from '../../shared/settings.ts'
import { readResult } from '../agents/call/call-files.ts'
import type { CallResult } from '../agents/call/call.ts'
import { blocksOf, blocksOn } from '../capacity/blocks.ts'
import { recentReadings } from '../capacity/providers.ts'
import { requestSlot } from '../capacity/slots.ts'
import { ceilingInWords, pauseAtCeiling, reachedCeiling, yieldsToUndo } from '../capacity/tokens.ts'
import type { Control } from '../process/control.ts'
import { jobFolder } from '../store/places.ts'
import { type CallRow, roleOf } from '../store/rows/work.ts'
import type { Tools } from '../store/tools.ts'
import { followCall, type Turn } from './follow-call.ts'
import { stopCalls } from './stop-calls.ts'

export type TurnResult =
  | { kind: 'done'; result: CallResult }
  | { kind: 'failed'; message: string }
  /** Ask again, with the same key, once the slot is granted or the halt is over. */
  | { kind: 'waiting'; for: 'agent' | 'person' }

/** After these a session is of no more use, and the next call starts a fresh one. */
const ENDS_SESSION = ['context-full', 'session-unknown']
/** Such calls cost no attempt, so a turn in which they keep coming needs a bound of its own. */
const MISHAPS = [...ENDS_SESSION, 'lost']
const MAX_MISHAPS = 5

/**
 * Gets one answer from an agent, over as many calls as limits, faults and interruptions make it
 * take. It keeps nothing in memory: asked again, it replays what is recorded and goes on from there.
 */
export async function takeTurn(
  tools: Tools<'store' | 'home' | 'env'>,
  turn: Turn,
  control: Control,
): Promise<TurnResult> {
  const { store } = tools
  for (;;) {
    control.signal.throwIfAborted()
    const own = store.calls.of(turn.runId).filter(({ owner }) => owner === turn.owner)
    const calls = own.filter((call) => call.turn === turn.key)
    const last = calls.at(-1)
    if (last?.verdict === 'done') return replay(tools, last)
    if (last?.verdict === null) {
      await followCall(tools, turn, last, control)
    } else if (last && isHopeless(last, calls)) {
      return { kind: 'failed', message: last.message }
    } else if (own.some(({ verdict }) => verdict === null)) {
      // An attempt that ended while nobody followed its agent has left that agent in the worktree.
      await stopCalls(tools, turn.runId, turn.owner)
    } else if (control.halted()) {
      return { kind: 'waiting', for: 'person' }
    } else {
      const run = store.runs.require(turn.runId)
      const ceiling = reachedCeiling(store, run)
      // A run that has ended has nothing to pause, and must stay free to be merged.
      if (ceiling && turn.kind === 'report')
        return { kind: 'failed', message: `${ceilingInWords(ceiling)} Raise it, and ask again.` }
      if (yieldsToUndo(store, run, turn.owner)) {
        store.slots.put({ ...requestSlot(store, run.id, turn.owner, turn.agent()), granted: false })
        return { kind: 'waiting', for: 'agent' }
      }
      if (ceiling && pauseAtCeiling(store, turn.runId)) return { kind: 'waiting', for: 'person' }
      const session = turn.sharesSession
        ? own.filter((call) => call.attempt === turn.attempt && roleOf(call) === roleOf(turn))
        : calls
      if (!store.atomically(() => beginCall(tools, turn, session)))
        return { kind: 'waiting', for: 'agent' }
    }
  }
}

function replay(tools: Tools<'home'>, call: CallRow): TurnResult {
  const dir = jobFolder(tools, call)
  const result = readResult(dir)
  return result
    ? { kind: 'done', result }
    : { kind: 'failed', message: `The agent's answer is missing from ${dir}.` }
}

const isHopeless = ({ verdict }: CallRow, calls: CallRow[]): boolean =>
  verdict === 'failed' ||
  verdict === 'stalled' ||
  calls.filter((call) => MISHAPS.includes(call.verdict ?? '')).length > MAX_MISHAPS

/** Records the next call, if a slot is granted and the provider has not closed since. */
function beginCall({ store }: Tools<'store'>, turn: Turn, earlier: CallRow[]): boolean {
  const { runId, owner, kind, label, attempt } = turn
  const agent = turn.agent()
  const slot = requestSlot(store, runId, owner, agent)
  if (!slot.granted) return false
  if (!slot.probe && blocksOn(blocksOf(store, runId), agent).length > 0) {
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
    heard: [],
    startedAt: store.now(),
    endedAt: null,
    verdict: null,
    message: '',
    sessionId: null,
    tokens: 0,
    readings: recentReadings(store, provider),
  })
  store.slots.put({ ...slot, call: id })
  return true
}
