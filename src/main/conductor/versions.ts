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

/** The constraints in force, as they apply to a plan that replaces the current one. */
export function constraintsOn(
  ports: ConductorPorts,
  { constraints, versions, current, replan, input }: ConductorState,
  plan: unknown,
): unknown[] {
  const from = versions[(current || replan?.basedOn || 0) - 1]?.plan
  if (!ports.carryConstraints || from === undefined || from === plan) return constraints
  return ports.carryConstraints(
    structuredClone(constraints),
    structuredClone({ from, to: plan }),
    input,
  )
}

/** The keys that record a version, and make it current unless it was discarded. */
export function addVersion(
  ports: ConductorPorts,
  state: ConductorState,
  version: PlanVersion,
): Pick<ConductorState, 'versions' | 'current' | 'constraints' | 'tokensUsed'> {
  const kept = version.discarded === null
  return {
    versions: [...state.versions, version],
    current: kept ? version.version : state.current,
    constraints: kept ? constraintsOn(ports, state, version.plan) : state.constraints,
    tokensUsed: state.tokensUsed + version.tokensUsed,
  }
}

export const problemsOf = (ports: ConductorPorts, state: ConductorState, plan: unknown): string[] =>
  ports.validatePlan?.(...judged(ports, state, plan)) ?? []

export const obstaclesToApproval = (
  ports: ConductorPorts,
  state: ConductorState,
  plan: unknown,
): string[] => [
  ...problemsOf(ports, state, plan),
  ...(ports.validateApproval?.(...judged(ports, state, plan)) ?? []),
]

const judged = (
  ports: ConductorPorts,
  state: ConductorState,
  plan: unknown,
): [plan: unknown, constraints: unknown[], input: object] => [
  structuredClone(plan),
  structuredClone(constraintsOn(ports, state, plan)),
  state.input,
]
