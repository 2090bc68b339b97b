import { splitAgent } from '../../shared/settings.ts'
import type { CallResult } from '../agents/call/call.ts'
import type { BlockRow } from '../store/rows/provider.ts'
import type { Store } from '../store/store.ts'
import { blocksOf, blocksOn } from './blocks.ts'
import { readProvider, updateProvider } from './providers.ts'

const SECOND = 1000
const MINUTE = 60 * SECOND

/**
 * Different tasks that fail before the model has said a word point at the CLI or at the run's own
 * settings, not at the work. Either way each run can find that out for itself, at no cost.
 */
const BREAKER_TRIPS_AT = 3

const BACK_OFF = {
  fault: { first: 2 * SECOND, most: 5 * MINUTE },
  unknownReset: { first: 5 * MINUTE, most: 60 * MINUTE },
  lateReset: { first: 5 * SECOND, most: 5 * MINUTE },
}

interface EndedCall {
  runId: string
  agent: string
  owner: string
  probe: boolean
  /** False if it was refused before the CLI was started. */
  started: boolean
}

type Refusal = Pick<BlockRow, 'cause' | 'message'> &
  Partial<Pick<BlockRow, 'runId' | 'family' | 'window' | 'resetsAt'>>

/** Learns from a call what holds for others. True if the call was refused, and so costs nothing. */
export function learnFromCall(store: Store, call: EndedCall, result: CallResult): boolean {
  if (['cancelled', 'lost', 'session-unknown'].includes(result.verdict.kind)) return false
  const blocks = blocksOn(blocksOf(store, call.runId), call.agent)
  const refusal = tripsBreaker(store, call, result, blocks) ?? refusalOf(call, result, store.now())
  if (call.probe) reopen(store, call.runId, call.agent)
  if (refusal) store.blocks.put(blockAfter(refusal, call, blocks, store.now()))
  if (store.runs.get(call.runId)?.cancelled) forgetRun(store, call.runId)
  return refusal !== null
}

/** Removes what concerned only a run that will make no more calls. */
export function forgetRun(store: Store, runId: string): void {
  for (const block of store.blocks.all()) if (block.runId === runId) store.blocks.remove(block.id)
  for (const { id, failedAtOnce } of store.providers.all())
    updateProvider(store, id, { failedAtOnce: failedAtOnce.filter((owner) => !isOf(runId, owner)) })
}

const isOf = (runId: string, owner: string): boolean => owner.startsWith(`${runId}/`)

/** The probe got through. */
export function reopen(store: Store, runId: string, agent: string): void {
  const blocks = blocksOn(blocksOf(store, runId), agent)
  for (const { id } of blocks) store.blocks.remove(id)
  if (blocks.length > 0)
    updateProvider(store, splitAgent(agent).provider, { reopenedAt: store.now() })
}

function blockAfter(
  refusal: Refusal,
  { agent, probe }: EndedCall,
  blocks: BlockRow[],
  now: number,
): BlockRow {
  const { cause, message, runId = null, family = null, window = null, resetsAt = null } = refusal
  const { provider } = splitAgent(agent)
  const id = [provider, family, runId].filter(Boolean).join(':')
  const earlier = blocks.find((block) => block.id === id)
  const same = earlier?.cause === cause ? earlier : undefined
  const agents = [...new Set([...(earlier?.agents ?? []), agent])]

  // Calls that were already under way when the provider closed are one hit, not many. One that
  // knows less must not reopen it sooner.
  const knowsLess = cause === 'fault' || (same !== undefined && resetsAt === null)
  if (earlier && !probe && knowsLess) return { ...earlier, agents }

  const strikes = same ? same.strikes + Number(probe) : 0
  return {
    id,
    runId,
    provider,
    family,
    agents,
    cause,
    message,
    window,
    resetsAt,
    probeAt: nextProbe(cause, resetsAt, strikes, now),
    asked: !probe && same?.asked === true,
    stillHolds: (probe ? same?.asked : same?.stillHolds) ?? false,
    strikes,
  }
}

function nextProbe(
  cause: BlockRow['cause'],
  resetsAt: number | null,
  strikes: number,
  now: number,
): number | null {
  const after = ({ first, most }: typeof BACK_OFF.fault): number =>
    now + Math.min(first * 2 ** strikes, most)
  if (cause === 'fault') return after(BACK_OFF.fault)
  if (cause !== 'limit') return resetsAt
  if (resetsAt === null) return after(BACK_OFF.unknownReset)
  if (resetsAt > now) return resetsAt
  // A stated time is not exact: one that has passed means "soon".
  return strikes === 0 ? now : after(BACK_OFF.lateReset)
}

function refusalOf(
  { runId, started }: EndedCall,
  { verdict, quota }: CallResult,
  now: number,
): Refusal | null {
  switch (verdict.kind) {
    case 'limited': {
      const { until: resetsAt, window, model: family, message } = verdict
      return { cause: 'limit', message, window, family, resetsAt }
    }
    case 'passing-fault':
      // A repository's own settings can name a server that is down, or be what the CLI stumbles on.
      return { cause: 'fault', message: verdict.message, runId }
    case 'needs-sign-in': {
      const { message, command } = verdict
      const advice = message.includes(command) ? message : `${message} Run \`${command}\`.`
      return { cause: 'sign-in', message: advice }
    }
    case 'billing-stop': {
      // Each run can find such a key for itself at no cost, and it may be in one repository only.
      if (verdict.cause === 'api-key' && !started)
        return { cause: 'billing', message: verdict.message, runId }
      if (verdict.model)
        return { cause: 'billing', message: verdict.message, family: verdict.model }
      // Overage ends when the subscription's own window resets.
      const resets = quota.flatMap(({ used, resetsAt }) =>
        used >= 1 && resetsAt && resetsAt > now ? resetsAt : [],
      )
      const resetsAt = verdict.cause === 'overage' && resets.length > 0 ? Math.max(...resets) : null
      return { cause: 'billing', message: verdict.message, resetsAt }
    }
    default:
      return null
  }
}

function tripsBreaker(
  store: Store,
  { runId, agent, owner }: EndedCall,
  { verdict, tokens }: CallResult,
  blocks: BlockRow[],
): Refusal | null {
  const { provider } = splitAgent(agent)
  const atOnce = verdict.kind === 'failed' && tokens.output === 0
  const { earlier = [], others = [] } = Object.groupBy(
    readProvider(store, provider).failedAtOnce,
    (each) => (isOf(runId, each) ? 'earlier' : 'others'),
  )
  const failedAtOnce = atOnce ? [...new Set([...earlier, owner])] : []
  const isTripped = blocks.some(({ cause }) => cause === 'breaker')
  const trips = atOnce && (isTripped || failedAtOnce.length >= BREAKER_TRIPS_AT)
  updateProvider(store, provider, { failedAtOnce: trips ? others : [...others, ...failedAtOnce] })
  return trips ? { cause: 'breaker', message: verdict.message, runId } : null
}
