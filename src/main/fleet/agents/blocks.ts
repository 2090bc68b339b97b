import { splitAgent } from '../../../shared/settings.ts'
import type { CallResult } from '../../agents/call.ts'
import type { BlockRow } from '../../store/rows/provider.ts'
import type { Store } from '../../store/store.ts'
import { updateProvider } from './providers.ts'

const SECOND = 1000
const MINUTE = 60 * SECOND

/** Different tasks that fail before the model has said a word point at the CLI, not at the work. */
const BREAKER_TRIPS_AT = 3

export function blocksOn(blocks: readonly BlockRow[], agent: string): BlockRow[] {
  const { provider, model } = splitAgent(agent)
  return blocks.filter(
    ({ family, agents, ...block }) =>
      block.provider === provider &&
      (family === null || agents.includes(agent) || model?.toLowerCase().includes(family)),
  )
}

/** When one call may try the provider again, or null if that is up to a person. */
export function probeTime(block: BlockRow, autoResume: boolean): number | null {
  if (block.asked) return 0
  return block.cause === 'limit' && !autoResume ? null : block.probeAt
}

/** "Resume now": lets one call through each block. */
export function askForProbe(store: Store, blocks: readonly BlockRow[]): void {
  for (const block of blocks) store.blocks.put({ ...block, asked: true, stillHolds: false })
}

/** The probe got through. */
export function reopen(store: Store, agent: string): void {
  const blocks = blocksOn(store.blocks.all(), agent)
  for (const { id } of blocks) store.blocks.remove(id)
  if (blocks.length > 0)
    updateProvider(store, splitAgent(agent).provider, { reopenedAt: Date.now() })
}

/** Learns from a call what holds for every run. True if the call was refused, and so costs nothing. */
export function learnFromCall(
  store: Store,
  call: { agent: string; owner: string; probe: boolean },
  result: CallResult,
): boolean {
  if (['cancelled', 'lost', 'session-unknown'].includes(result.verdict.kind)) return false
  const { agent, probe } = call
  const { provider } = splitAgent(agent)
  const [earlier] = blocksOn(store.blocks.all(), agent)
  // Calls that were already under way when the provider closed are one hit, not many.
  const strikes = earlier ? earlier.strikes + Number(probe) : 0
  const cause = tripsBreaker(store, call, result) ?? causeOf(result, strikes)
  if (probe) reopen(store, agent)
  if (!cause) return false

  const { family = null, window = null, resetsAt = null } = cause
  const id = family ? `${provider}:${family}` : provider
  const agents = [...new Set([...(earlier?.agents ?? []), agent])]
  const asked = !probe && earlier?.asked === true
  const stillHolds = earlier !== undefined && (probe ? earlier.asked : earlier.stillHolds)
  store.blocks.put({
    ...cause,
    id,
    provider,
    family,
    agents,
    window,
    resetsAt,
    asked,
    stillHolds,
    strikes,
  })
  return true
}

type Cause = Pick<BlockRow, 'cause' | 'message' | 'probeAt'> & Partial<BlockRow>

function causeOf({ verdict, quota }: CallResult, strikes: number): Cause | null {
  const now = Date.now()
  const backOff = (first: number, most: number): number =>
    now + Math.min(first * 2 ** strikes, most)
  switch (verdict.kind) {
    case 'limited': {
      const { until: resetsAt, window, model: family, message } = verdict
      // A stated time is not exact: one that has passed means "soon".
      const soon = strikes === 0 ? now : backOff(5 * SECOND, 5 * MINUTE)
      const probeAt =
        resetsAt === null ? backOff(5 * MINUTE, 60 * MINUTE) : resetsAt > now ? resetsAt : soon
      return { cause: 'limit', message, window, family, resetsAt, probeAt }
    }
    case 'passing-fault':
      return { cause: 'fault', message: verdict.message, probeAt: backOff(2 * SECOND, 5 * MINUTE) }
    case 'needs-sign-in': {
      const { message, command } = verdict
      const advice = message.includes(command) ? message : `${message} Run \`${command}\`.`
      return { cause: 'sign-in', message: advice, probeAt: null }
    }
    case 'billing-stop': {
      // Overage ends when the subscription's own window resets.
      const resets = quota.flatMap(({ used, resetsAt }) =>
        used >= 1 && resetsAt && resetsAt > now ? resetsAt : [],
      )
      const resetsAt = verdict.cause === 'overage' && resets.length > 0 ? Math.max(...resets) : null
      return { cause: 'billing', message: verdict.message, resetsAt, probeAt: resetsAt }
    }
    default:
      return null
  }
}

function tripsBreaker(
  store: Store,
  { agent, owner }: { agent: string; owner: string },
  { verdict, tokens }: CallResult,
): Cause | null {
  const { provider } = splitAgent(agent)
  const atOnce = verdict.kind === 'failed' && tokens.output === 0
  const earlier = store.providers.get(provider)?.failedAtOnce ?? []
  const failedAtOnce = atOnce ? [...new Set([...earlier, owner])] : []
  const trips = atOnce && failedAtOnce.length >= BREAKER_TRIPS_AT
  updateProvider(store, provider, { failedAtOnce: trips ? [] : failedAtOnce })
  return trips ? { cause: 'breaker', message: verdict.message, probeAt: null } : null
}
