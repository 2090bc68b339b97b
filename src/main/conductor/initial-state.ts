import { z } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import { describeIssues } from '../engine/errors.ts'
import { changeConstraints, constraintFields } from './constraints.ts'
import type { ConductorOptions } from './ports.ts'
import { type ConductorSeed, type ConductorState, configSchema } from './state.ts'
import { addVersion, draftVersion, problemsOf } from './versions.ts'

export function initialState(options: ConductorOptions, seed: ConductorSeed): ConductorState {
  const { config, constraints, initialPlan, ...input } = seed
  const { ports, planSchema = z.unknown() } = options
  const chosen = Object.entries(config ?? {}).filter(([, value]) => value !== undefined)
  const parsed = z
    .object({
      config: configSchema,
      initialPlan: planSchema.optional(),
      ...constraintFields(options),
    })
    .safeParse({
      config: { ...options.config, ...Object.fromEntries(chosen) },
      constraints,
      initialPlan,
    })
  if (!parsed.success) throw new InputError(`The run cannot start: ${describeIssues(parsed.error)}`)

  const state: ConductorState = {
    input,
    config: parsed.data.config,
    constraints: changeConstraints([], parsed.data),
    versions: [],
    current: 0,
    firstVersion: 1,
    iterations: 0,
    tokensUsed: 0,
    stopReason: null,
    refineRequested: false,
    replan: null,
    approved: null,
    wavePlanId: null,
    waveCount: 0,
    waveIndex: 0,
    waveAttempts: {},
    waveRetries: 0,
    failedWaves: [],
    lastWave: null,
    ending: null,
  }
  const plan = parsed.data.initialPlan
  if (plan === undefined) return state
  const problems = problemsOf(ports, state, plan)
  if (problems.length > 0) throw new InputError(`The plan is not valid. ${problems.join(' ')}`)
  return { ...state, ...addVersion(ports, state, draftVersion(ports, state, 'brought', { plan })) }
}
