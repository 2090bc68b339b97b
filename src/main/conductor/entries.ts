import { z } from 'zod'
import { describeIssues } from '../engine/errors.ts'
import type { Entry } from '../engine/machine.ts'
import { changeConstraints, type ConstraintChange, constraintFields } from './constraints.ts'
import type { ConductorOptions } from './ports.ts'
import { attemptWave, type ConductorState, type Domain, noRequest, type Planning } from './state.ts'

/** The payload of each entry, for `reenter`. */
export interface ConductorEntries<D extends Domain = Domain> {
  /** Awaits a wave again, as a new attempt. By default it has no automatic retry left. */
  awaitWave: { waveIndex: number; waveCount?: number; retriesSpent?: number }
  /** Plans the rest anew. `input` is merged into the run's, and `requireReview` replaces its own. */
  replan: ConstraintChange<D['constraint']> & {
    note?: string
    input?: Partial<D['input']>
    requireReview?: boolean
  }
  /**
   * Gives up a re-plan, even a rejected one, and awaits the wave that it interrupted.
   * `wavePlanId` is needed only for a re-plan that version 0.1.0 began, which did not keep it.
   */
  keepPlan: { wavePlanId?: string } | undefined
  /** Gives up a refinement that failed or is parked, and reviews the versions that there are. */
  review: undefined
}

const entry = <Payload>(
  to: string,
  schema: z.ZodType<Payload>,
  enter: (state: ConductorState, payload: Payload) => Partial<ConductorState> | string,
): Entry<ConductorState> => ({
  to,
  enter(state, payload) {
    const parsed = schema.safeParse(payload ?? {})
    return parsed.success ? enter(state, parsed.data) : describeIssues(parsed.error)
  },
})

const count = z.int().min(0)

export const entries = (
  options: ConductorOptions,
): Record<keyof ConductorEntries, Entry<ConductorState>> => ({
  awaitWave: entry(
    'awaitWave',
    z.strictObject({
      waveIndex: count,
      waveCount: count.optional(),
      retriesSpent: count.optional(),
    }),
    (state, { waveIndex, waveCount = state.waveCount, retriesSpent }) => {
      if (state.wavePlanId === null) return 'The run has no approved plan under way.'
      if (waveIndex >= waveCount) return `There is no wave ${waveIndex} among ${waveCount}.`
      return {
        ...attemptWave(state, waveIndex, retriesSpent ?? state.config.waveRetryLimit),
        waveCount,
        failedWaves: state.failedWaves.filter((wave) => wave < waveIndex),
        ending: null,
      }
    },
  ),

  replan: entry(
    'generate',
    z.strictObject({
      note: z.string().optional(),
      input: z.looseObject({}).optional(),
      requireReview: z.boolean().optional(),
      ...constraintFields(options),
    }),
    (state, { note = null, input, requireReview = state.config.requireReview, ...change }) => ({
      // A re-plan that follows an unfinished one still has the same plan to go back to.
      beforeReplan: state.wavePlanId === null ? (state.beforeReplan ?? null) : planningOf(state),
      config: { ...state.config, requireReview },
      input: { ...state.input, ...input },
      constraints: changeConstraints(state.constraints, change),
      replan: { basedOn: state.approved ?? state.replan?.basedOn ?? null, note },
      firstVersion: state.versions.length + 1,
      current: 0,
      iterations: 0,
      stopReason: null,
      ...noRequest(),
      approved: null,
      wavePlanId: null,
      ending: null,
    }),
  ),

  keepPlan: entry(
    'awaitWave',
    z.strictObject({ wavePlanId: z.string().optional() }),
    (state, { wavePlanId = null }) => {
      const basedOn = state.replan?.basedOn
      if (!basedOn || state.wavePlanId !== null) return 'The run is not being planned again.'
      const before = state.beforeReplan ?? { current: basedOn, approved: basedOn, wavePlanId }
      if (before.wavePlanId === null) return 'Give the wavePlanId of the plan to keep.'
      return {
        ...before,
        ...attemptWave(state, state.waveIndex, state.waveRetries),
        failedWaves: state.failedWaves.filter((wave) => wave < state.waveIndex),
        beforeReplan: null,
        ...noRequest(),
        ending: null,
      }
    },
  ),

  review: entry('review', z.strictObject({}), (state) => {
    if (state.current === 0) return 'There is no plan to review yet.'
    if (state.wavePlanId !== null) return 'The plan is under way. Plan the rest again instead.'
    return { ...noRequest(), approved: null, ending: null }
  }),
})

const planningOf = (state: ConductorState): Pick<ConductorState, Planning> => ({
  input: state.input,
  config: state.config,
  constraints: state.constraints,
  current: state.current,
  firstVersion: state.firstVersion,
  iterations: state.iterations,
  stopReason: state.stopReason,
  replan: state.replan,
  approved: state.approved,
  wavePlanId: state.wavePlanId,
})
