import { z } from 'zod'

export const configSchema = z.strictObject({
  /** Refinement stops once the score reaches this. */
  minParallelizationScore: z.number().min(0).max(100).default(70),
  /** The most refinements that the score may ask for. A person's own count towards it. */
  maxRefinementIterations: z.int().min(0).default(3),
  /** `false` dispatches a valid plan that nobody has seen. */
  requireReview: z.boolean().default(true),
  failurePolicy: z.enum(['halt', 'continue']).default('halt'),
  /** How often a failed wave is dispatched again before the policy applies. */
  waveRetryLimit: z.int().min(0).default(1),
})

export type ConductorConfig = z.output<typeof configSchema>

export interface PlanScore {
  parallelizationScore: number
}

export interface ConductorInput {
  itemId: string
  itemTitle: string
  repo: string
  specContent: string
}

/** The application's types, named once. All of them are stored as JSON. */
export interface Domain {
  plan: unknown
  score: PlanScore
  constraint: unknown
  input: object
}

export type PlanOrigin = 'generated' | 'refined' | 'constrained' | 'edited' | 'brought'

export interface PlanVersion<D extends Domain = Domain> {
  /** Counts from 1, through the whole run. */
  version: number
  plan: D['plan']
  score: D['score']
  origin: PlanOrigin
  /** The version that it was made from. */
  basedOn: number | null
  /** Why an automatic refinement was not kept. */
  discarded: string | null
  tokensUsed: number
}

/** What a person answers to a question that a plan raises. */
export interface PlanAnswer {
  question: string
  answer: string
}

export type StopReason =
  | 'score-reached'
  | 'budget-spent'
  /** `shouldRefine` said no. */
  | 'not-refinable'
  | 'brought'
  | 'constrained'
  | 'edited'

export type Ending = 'done' | 'partial' | 'failed' | 'rejected'

/** The keys that a re-plan changes, and that giving it up puts back. */
export type Planning =
  | 'input'
  | 'config'
  | 'constraints'
  | 'current'
  | 'firstVersion'
  | 'iterations'
  | 'stopReason'
  | 'replan'
  | 'approved'
  | 'wavePlanId'

export interface ConductorState<D extends Domain = Domain> {
  input: D['input']
  config: ConductorConfig
  constraints: D['constraint'][]
  versions: PlanVersion<D>[]
  /** The version under review, or to be refined; 0 before there is one. */
  current: number
  /** Versions before this one belong to an earlier round of planning, and cannot be approved. */
  firstVersion: number
  iterations: number
  tokensUsed: number
  stopReason: StopReason | null
  /** A person asked for the coming refinement. */
  refineRequested: boolean
  /** What they answered for that refinement. They lapse with it, so a plan must record them. */
  answers?: PlanAnswer[]
  /** Set once the rest of the work is being planned again. */
  replan: { basedOn: number | null; note: string | null } | null
  /** What the last re-plan replaced. A re-plan that version 0.1.0 began has none. */
  beforeReplan?: Pick<ConductorState<D>, Planning> | null

  approved: number | null
  wavePlanId: string | null
  /** One more than the index of the last wave. Indexes count from 0, through the whole run. */
  waveCount: number
  waveIndex: number
  /** The current attempt at each wave, by index. It never goes back, so no result fits twice. */
  waveAttempts: Record<number, number>
  waveRetries: number
  /** The waves that were left behind unfinished. */
  failedWaves: number[]
  lastWave: { state: 'complete' | 'partial' | 'failed'; detail?: string } | null
  ending: Ending | null
}

/** The application's input, and beside it the three keys that are the conductor's own. */
export type ConductorSeed<D extends Domain = Domain> = D['input'] & {
  config?: Partial<ConductorConfig>
  constraints?: D['constraint'][]
  /** A plan that a person brought: the planner is not called. */
  initialPlan?: D['plan']
}

/** The keys that end a person's request for a refinement, whether or not it was met. */
export const noRequest = (): Pick<ConductorState, 'refineRequested' | 'answers'> => ({
  refineRequested: false,
  answers: [],
})

export function versionOf<D extends Domain>(
  state: ConductorState<D>,
  version: number | null = state.current,
): PlanVersion<D> {
  const found = state.versions[(version ?? 0) - 1]
  if (!found) throw new Error(`The run has no version ${version} of its plan.`)
  return found
}

export const waveAttempt = ({ waveAttempts, waveIndex }: ConductorState): number =>
  waveAttempts[waveIndex] ?? 0

/** The keys that begin a new attempt at a wave. */
export const attemptWave = (
  { waveAttempts }: ConductorState,
  waveIndex: number,
  waveRetries: number,
): Pick<ConductorState, 'waveIndex' | 'waveAttempts' | 'waveRetries'> => ({
  waveIndex,
  waveRetries,
  waveAttempts: { ...waveAttempts, [waveIndex]: (waveAttempts[waveIndex] ?? 0) + 1 },
})
