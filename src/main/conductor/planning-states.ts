import type { WorkState } from '../engine/machine.ts'
import { ok } from '../engine/outcome.ts'
import { portState } from './call-port.ts'
import type { ConductorOptions, ConductorPorts, GenerateRequest } from './ports.ts'
import {
  type ConductorState,
  noRequest,
  type PlanVersion,
  type StopReason,
  versionOf,
} from './state.ts'
import { addVersion, draftVersion, obstaclesToApproval, problemsOf } from './versions.ts'

type State = WorkState<ConductorState>

export function generate(options: ConductorOptions): State {
  const { ports } = options
  const planner = portState(
    options,
    (call) => ports.generatePlan(requestOf(call.state), call),
    (result, state) =>
      addVersion(
        ports,
        state,
        draftVersion(ports, state, result.brought ? 'brought' : 'generated', result),
      ),
  )
  // A run that starts with a version was brought its plan.
  return {
    ...planner,
    execute: (state, visit) => (state.current > 0 ? ok() : planner.execute(state, visit)),
  }
}

export const scoreGate = ({ ports }: ConductorOptions): State => ({
  execute(state) {
    const stopReason = whyStop(ports, state)
    const unreviewed =
      stopReason !== null &&
      !state.config.requireReview &&
      obstaclesToApproval(ports, state, versionOf(state).plan).length === 0
    return ok({ stopReason, approved: unreviewed ? state.current : null })
  },
})

export const refine = (options: ConductorOptions): State =>
  portState(
    options,
    (call) => {
      const { state } = call
      const { plan, score } = structuredClone(versionOf(state))
      const request = {
        ...requestOf(state),
        plan,
        score,
        problems: problemsOf(options.ports, state, plan),
        iteration: state.iterations + 1,
        requestedBy: state.refineRequested ? ('person' as const) : ('score' as const),
        ...(state.answers?.length && { answers: structuredClone(state.answers) }),
      }
      return options.ports.refinePlan(request, call)
    },
    (result, state) => {
      const { ports } = options
      const iterations = state.iterations + 1
      if (state.refineRequested) {
        // Obeying a constraint may cost parallelism, so the score has no say here.
        const version = draftVersion(ports, state, 'constrained', result)
        const asked = { ...noRequest(), stopReason: 'constrained' as const }
        return { ...addVersion(ports, state, version), ...asked, iterations }
      }
      const version = draftVersion(ports, state, 'refined', result)
      const discarded = whyDiscard(ports, state, version)
      return { ...addVersion(ports, state, { ...version, discarded }), iterations }
    },
  )

function requestOf(state: ConductorState): GenerateRequest {
  const { input, constraints, replan } = state
  const plan = replan?.basedOn ? versionOf(state, replan.basedOn).plan : null
  const again = replan && { replan: { plan, note: replan.note } }
  return structuredClone({ ...input, constraints, ...again })
}

function whyStop(ports: ConductorPorts, state: ConductorState): StopReason | null {
  const current = versionOf(state)
  const { minParallelizationScore, maxRefinementIterations } = state.config
  if (current.origin === 'brought') return 'brought'
  if (current.score.parallelizationScore >= minParallelizationScore) return 'score-reached'
  if (ports.shouldRefine?.(structuredClone(current)) === false) return 'not-refinable'
  return state.iterations >= maxRefinementIterations ? 'budget-spent' : null
}

function whyDiscard(
  ports: ConductorPorts,
  state: ConductorState,
  candidate: PlanVersion,
): string | null {
  const current = versionOf(state)
  const problems = problemsOf(ports, state, candidate.plan)
  if (problems.length > 0) return problems.join(' ')
  // A plan that can be approved beats one that cannot, whatever their scores.
  if (problemsOf(ports, state, current.plan).length > 0) return null
  const verdict =
    ports.isBetter?.(structuredClone(candidate), structuredClone(current)) ??
    scoresHigher(candidate, current)
  return verdict === true ? null : verdict
}

function scoresHigher(candidate: PlanVersion, current: PlanVersion): true | string {
  const [is, was] = [candidate.score.parallelizationScore, current.score.parallelizationScore]
  return is > was || `It scores ${is}, which is no higher than ${was}.`
}
