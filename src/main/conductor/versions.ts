import type { ConductorPorts } from './ports.ts'
import type { ConductorState, PlanOrigin, PlanVersion } from './state.ts'

// The state is frozen, and a port is free to sort or patch the plan that it is handed.

export function draftVersion(
  ports: ConductorPorts,
  state: ConductorState,
  origin: PlanOrigin,
  { plan, tokensUsed = 0 }: { plan: unknown; tokensUsed?: number },
): PlanVersion {
  if (plan === undefined) throw new Error('The planner returned no plan.')
  const score = ports.scorePlan(structuredClone(plan), state.input)
  if (!Number.isFinite(score.parallelizationScore)) {
    throw new Error('scorePlan must give a number as parallelizationScore.')
  }
  const version = state.versions.length + 1
  const basedOn = origin === 'generated' ? null : state.current || null
  return { version, plan, score, origin, basedOn, discarded: null, tokensUsed }
}

/** The keys that record a version, and make it current unless it was discarded. */
export const addVersion = (
  state: ConductorState,
  version: PlanVersion,
): Pick<ConductorState, 'versions' | 'current' | 'tokensUsed'> => ({
  versions: [...state.versions, version],
  current: version.discarded === null ? version.version : state.current,
  tokensUsed: state.tokensUsed + version.tokensUsed,
})

export const problemsOf = (
  ports: ConductorPorts,
  { constraints, input }: ConductorState,
  plan: unknown,
): string[] =>
  ports.validatePlan?.(structuredClone(plan), structuredClone(constraints), input) ?? []
