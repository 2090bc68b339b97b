import type { ZodType } from 'zod'
import type { Visit } from '../engine/machine.ts'
import type { Declined, Waiting } from '../engine/outcome.ts'
import type { ConductorConfig, ConductorState, Domain, PlanAnswer, PlanVersion } from './state.ts'

/** The last argument of every asynchronous port. */
export interface PortCall<D extends Domain = Domain> extends Omit<Visit, 'ledger'> {
  state: Readonly<ConductorState<D>>
  /** What a person said to `continueRun` after this port failed. */
  answer?: string
}

export interface WaveCall<D extends Domain = Domain> extends PortCall<D> {
  attempt: number
}

/**
 * In place of its result, a port may return `wait(…)`, to be called again with the same key, or
 * `needsHuman(why)`, which `continueRun` takes up with a new key. A throw counts as the latter.
 */
export type PortResult<Value> = Value | Waiting | Declined | Promise<Value | Waiting | Declined>

export type GenerateRequest<D extends Domain = Domain> = D['input'] & {
  constraints: D['constraint'][]
  /** Present when the rest of a run is planned again. `plan` is the one last approved. */
  replan?: { plan: D['plan'] | null; note: string | null }
}

export type RefineRequest<D extends Domain = Domain> = GenerateRequest<D> & {
  plan: D['plan']
  score: D['score']
  /** What `validatePlan` says of the plan under the present constraints. */
  problems: string[]
  /** Counts from 1. */
  iteration: number
  requestedBy: 'score' | 'person'
  /** What the person answered for this one pass, if anything. */
  answers?: PlanAnswer[]
}

export interface PlanResult<D extends Domain = Domain> {
  plan: D['plan']
  tokensUsed?: number
  /** From `generatePlan`: the plan is a person's own, so it is refined only when they ask. */
  brought?: boolean
}

export interface PersistResult {
  wavePlanId: string
  /** One more than the last wave's index; by default, the length of the plan's `waves`. */
  waveCount?: number
  /** The index to begin at, after re-planning. */
  firstWave?: number
}

export interface WaveResult {
  /** `partial` moves on without a retry, whatever the policy, and the run ends as partial. */
  state: 'complete' | 'partial' | 'failed'
  waveIndex: number
  attempt: number
  detail?: string
}

export interface ConductorPorts<D extends Domain = Domain> {
  generatePlan(request: GenerateRequest<D>, call: PortCall<D>): PortResult<PlanResult<D>>
  refinePlan(request: RefineRequest<D>, call: PortCall<D>): PortResult<PlanResult<D>>
  /** Deterministic: the refinement loop branches on it. */
  scorePlan(plan: D['plan'], input: D['input']): D['score']
  /** Like every port, it may be called again after a crash, with the same `call.key`. */
  persistPlan(plan: D['plan'], call: PortCall<D>): PortResult<PersistResult>
  dispatchWave(wavePlanId: string, waveIndex: number, call: WaveCall<D>): unknown
  /** Without it, the run waits for a `wave` signal that carries a `WaveResult`. */
  waitForWave?(
    wavePlanId: string,
    waveIndex: number,
    call: WaveCall<D>,
  ): PortResult<Pick<WaveResult, 'state'> & Partial<WaveResult>>

  /** What stops a plan from being approved. Pure: it runs in whichever process answers a review. */
  validatePlan?(plan: D['plan'], constraints: D['constraint'][], input: D['input']): string[]
  /** What else stops an approval, though not an edit or a refinement. Pure. */
  validateApproval?(plan: D['plan'], constraints: D['constraint'][], input: D['input']): string[]
  /** The constraints on one plan, as they apply to the plan that takes its place. Pure. */
  carryConstraints?(
    constraints: D['constraint'][],
    plans: { from: D['plan']; to: D['plan'] },
    input: D['input'],
  ): D['constraint'][]
  /** `true` keeps an automatic refinement; a string is the reason for discarding it. */
  isBetter?(candidate: PlanVersion<D>, current: PlanVersion<D>): true | string
  /** `false` sends a plan that scores too low to review as it is. */
  shouldRefine?(current: PlanVersion<D>): boolean
}

export interface ConductorOptions<D extends Domain = Domain> {
  ports: ConductorPorts<D>
  /** The defaults of this machine's runs. A seed's own `config` comes first. */
  config?: Partial<ConductorConfig>
  /** Checks the plans that people bring or edit. */
  planSchema?: ZodType<D['plan']>
  /** By default, a string that is not blank. */
  constraintSchema?: ZodType<D['constraint']>
  /** Schemas of the signals that answer the ports' own waits, by the wait's name. */
  signals?: Record<string, ZodType>
}
