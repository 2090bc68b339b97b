import { withoutReplacedAnswers } from '../../shared/plan/answers.ts'
import type { Constraint } from '../../shared/plan/constraints.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import type { Score } from '../../shared/plan/score.ts'
import { type ConductorState, versionOf } from '../conductor/state.ts'
import type { Tools } from '../store/tools.ts'

/** Downbeat's own types for the conductor graph. */
export interface Downbeat {
  plan: Plan
  score: Score
  constraint: Constraint
  /** What scoring and validation depend on, since both must be pure. The spec has its own row. */
  input: { agents: number; protect: string[]; takenIds: string[] }
}

export function conductorState(
  { engine }: Tools<'engine'>,
  runId: string,
): ConductorState<Downbeat> {
  const state: ConductorState<Downbeat> = engine.context(runId)
  return { ...state, constraints: withoutReplacedAnswers(state.constraints) }
}

/** During a re-plan, the one that was approved last. */
export const approvedPlan = (state: ConductorState<Downbeat>): Plan =>
  versionOf(state, state.approved ?? state.replan?.basedOn).plan
