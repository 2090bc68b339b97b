import { z } from 'zod'
import { describeIssues } from '../engine/errors.ts'
import type { WorkState } from '../engine/machine.ts'
import { ok, wait } from '../engine/outcome.ts'
import { portState } from './call-port.ts'
import type { ConductorOptions, PortCall, WaveCall, WaveResult } from './ports.ts'
import { attemptWave, type ConductorState, versionOf, waveAttempt } from './state.ts'

type State = WorkState<ConductorState>

/** The `detail` of the wait named `wave`. */
export interface WaveRequest {
  wavePlanId: string
  waveIndex: number
  attempt: number
}

const waveResultSchema = z.object({
  state: z.enum(['complete', 'partial', 'failed']),
  waveIndex: z.int(),
  attempt: z.int(),
  detail: z.string().optional(),
})

const persistedSchema = z
  .object({ wavePlanId: z.string(), waveCount: z.int(), firstWave: z.int().min(0).default(0) })
  .refine(({ waveCount, firstWave }) => waveCount > firstWave, 'there is no wave to dispatch')

const planWithWaves = z.object({ waves: z.array(z.unknown()) })

export const persist = (options: ConductorOptions): State =>
  portState(
    options,
    (call) => options.ports.persistPlan(structuredClone(approvedPlan(call.state)), call),
    (result, state) => {
      const counted =
        result.waveCount ?? planWithWaves.safeParse(approvedPlan(state)).data?.waves.length
      const { wavePlanId, waveCount, firstWave } = parseResult('persistPlan', persistedSchema, {
        ...result,
        waveCount: counted,
      })
      // A new plan covers whatever the one before it left undone.
      return { wavePlanId, waveCount, failedWaves: [], ...attemptWave(state, firstWave, 0) }
    },
  )

export const dispatch = (options: ConductorOptions): State =>
  portState(
    options,
    (call) => options.ports.dispatchWave(...waveArguments(call)),
    () => ({}),
  )

export function awaitWave(options: ConductorOptions): State {
  const { ports } = options
  const viaPort = portState(
    options,
    (call) =>
      ports.waitForWave?.(...waveArguments(call)) ??
      wait('wave', { detail: waveRequest(call.state) }),
    (result, state) => {
      const named = parseResult('waitForWave', waveResultSchema, {
        ...waveRequest(state),
        ...result,
      })
      const objection = whyStale(state, named)
      if (objection) throw new Error(objection)
      return endWave(state, named)
    },
  )
  return {
    signals: { ...options.signals, wave: waveResultSchema },
    refuse: (state, { name, payload }) =>
      name === 'wave' ? whyStale(state, waveResultSchema.parse(payload)) : undefined,
    execute: (state, visit) =>
      visit.received?.name === 'wave'
        ? ok(endWave(state, waveResultSchema.parse(visit.received.payload)))
        : viaPort.execute(state, visit),
  }
}

export const retry: State = {
  execute: (state) => ok(attemptWave(state, state.waveIndex, state.waveRetries + 1)),
}

export const advance: State = {
  execute(state) {
    const { waveIndex, waveCount, lastWave } = state
    const failedWaves = [
      ...state.failedWaves,
      ...(lastWave?.state === 'complete' ? [] : [waveIndex]),
    ]
    if (waveIndex + 1 < waveCount)
      return ok({ failedWaves, ...attemptWave(state, waveIndex + 1, 0) })
    return ok({ failedWaves, ending: failedWaves.length > 0 ? 'partial' : 'done' })
  },
}

export const willRetry = ({ lastWave, waveRetries, config }: ConductorState): boolean =>
  lastWave?.state === 'failed' && waveRetries < config.waveRetryLimit

function endWave(state: ConductorState, result: WaveResult): Partial<ConductorState> {
  const lastWave = { state: result.state, detail: result.detail }
  const halts =
    result.state === 'failed' &&
    state.config.failurePolicy === 'halt' &&
    !willRetry({ ...state, lastWave })
  if (!halts) return { lastWave }
  return { lastWave, ending: 'failed', failedWaves: [...state.failedWaves, state.waveIndex] }
}

function whyStale(state: ConductorState, { waveIndex, attempt }: WaveResult): string | undefined {
  if (waveIndex === state.waveIndex && attempt === waveAttempt(state)) return undefined
  return (
    `That result is for wave ${waveIndex}, attempt ${attempt}; ` +
    `the run awaits wave ${state.waveIndex}, attempt ${waveAttempt(state)}.`
  )
}

const approvedPlan = (state: ConductorState): unknown => versionOf(state, state.approved).plan

function waveRequest(state: ConductorState): WaveRequest {
  const { wavePlanId, waveIndex } = state
  if (wavePlanId === null) throw new Error('No plan has been persisted.')
  return { wavePlanId, waveIndex, attempt: waveAttempt(state) }
}

function waveArguments(call: PortCall): [string, number, WaveCall] {
  const { wavePlanId, waveIndex, attempt } = waveRequest(call.state)
  return [wavePlanId, waveIndex, { ...call, attempt }]
}

function parseResult<Value>(port: string, schema: z.ZodType<Value>, result: unknown): Value {
  const parsed = schema.safeParse(result)
  if (parsed.success) return parsed.data
  throw new Error(`${port} gave a result that cannot be used: ${describeIssues(parsed.error)}`)
}
