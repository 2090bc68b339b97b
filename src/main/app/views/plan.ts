import { shouldRefine } from '../../../shared/plan/refinement.ts'
import type { PlanView } from '../../../shared/views/review.ts'
import { count } from '../../../shared/wording.ts'
import { type ConductorState, versionOf } from '../../conductor/state.ts'
import { approvedPlan, conductorState, type Downbeat } from '../../planning/conductor-state.ts'
import { readCosts } from '../../runs/costs.ts'
import type { Tools } from '../../store/tools.ts'
import { readPace } from '../../runs/forecast.ts'
import { scheduledTask } from '../../tasks/graph.ts'
import { tasksOf } from '../../tasks/rows.ts'

export function planView(tools: Tools<'store' | 'engine'>, runId: string): PlanView {
  const { store } = tools
  const state = conductorState(tools, runId)
  const tasks = tasksOf(store, runId)
  const approved = store.runs.require(runId).approvedAt !== null ? approvedPlan(state) : null
  const asApproved = approved?.tasks.length === tasks.length && state.replan === null
  return {
    versions: state.versions.map(({ version, origin, basedOn, plan, score, discarded }) => ({
      number: version,
      origin,
      basedOn,
      plan,
      score: score.parallelizationScore,
      discarded,
      superseded: version < state.firstVersion,
    })),
    current: state.current || null,
    approved: state.approved,
    running: approved && (asApproved ? approved : { ...approved, tasks: tasks.map(scheduledTask) }),
    constraints: state.constraints,
    refinementsUsed: state.iterations,
    stoppedBecause: whyRefiningStopped(state),
    assumptions: store.runs.require(runId).assumptions,
    passages: (state.firstVersion === 1 && store.runs.require(runId).document?.passages) || [],
    pace: readPace(store),
    costs: store.runs.require(runId).approved === null ? readCosts(store) : null,
  }
}

function whyRefiningStopped(state: ConductorState<Downbeat>): string | null {
  switch (state.stopReason) {
    case null:
      return null
    case 'score-reached':
      return state.iterations > 0
        ? 'Refining stopped because the score reached the threshold.'
        : 'The first plan reached the threshold, so it was not refined.'
    case 'budget-spent':
      return `Refining stopped because its budget of ${count(state.config.maxRefinementIterations, 'refinement')} is spent.`
    case 'not-refinable': {
      const verdict = shouldRefine(versionOf(state).plan, { byPerson: false })
      return verdict.refine ? null : verdict.reason
    }
    case 'brought':
      return 'You brought this plan, so it is not refined unless you ask.'
    case 'edited':
      return 'You edited this plan, so it is not refined unless you ask.'
    case 'constrained':
      return 'This is the refinement that you asked for. It is kept whatever it scores.'
  }
}
