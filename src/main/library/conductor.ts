import type { ZodType } from 'zod'
import { ConductorGraph } from '../conductor/graph.ts'
import { createConductorMachine } from '../conductor/machine.ts'
import type { ConductorOptions } from '../conductor/ports.ts'
import type { ConductorInput, PlanScore } from '../conductor/state.ts'
import { createEngine, type SqliteEngineOptions } from '../store/sqlite-engine.ts'

export { InputError } from '../../shared/input-error.ts'
export type { ConductorEntries } from '../conductor/entries.ts'
export type { ConductorGraph, ConductorSnapshot } from '../conductor/graph.ts'
export { createConductorMachine } from '../conductor/machine.ts'
export type {
  ConductorOptions,
  ConductorPorts,
  GenerateRequest,
  PersistResult,
  PlanResult,
  PortCall,
  PortResult,
  RefineRequest,
  WaveCall,
  WaveResult,
} from '../conductor/ports.ts'
export type { ReviewAnswer, ReviewRequest } from '../conductor/review.ts'
export type {
  ConductorConfig,
  ConductorInput,
  ConductorSeed,
  ConductorState,
  Domain,
  Ending,
  PlanAnswer,
  PlanOrigin,
  PlanScore,
  PlanVersion,
  StopReason,
} from '../conductor/state.ts'
export type { WaveRequest } from '../conductor/wave-states.ts'
export { needsHuman, wait } from '../engine/outcome.ts'
export { openDatabase } from '../store/database.ts'

export interface DomainOf<Plan, Score = PlanScore, Constraint = string, Input = ConductorInput> {
  plan: Plan
  score: Score
  constraint: Constraint
  input: Input
}

/** The compiler cannot infer through `Domain`, so these repeat the places that name each type. */
interface InferredFrom<Plan, Score, Constraint, Input> {
  ports: { scorePlan(plan: Plan, input: Input): Score }
  constraintSchema?: ZodType<Constraint>
}

/** The conductor with an engine of its own, in memory unless it is given a `database`. */
export function createConductorGraph<
  Plan,
  Score extends PlanScore = PlanScore,
  Constraint = string,
  Input extends object = ConductorInput,
>(
  options: ConductorOptions<DomainOf<Plan, Score, Constraint, Input>> &
    Omit<SqliteEngineOptions, 'machines'> &
    InferredFrom<Plan, Score, Constraint, Input>,
): ConductorGraph<DomainOf<Plan, Score, Constraint, Input>> {
  const machine = createConductorMachine(options)
  return new ConductorGraph(createEngine({ ...options, machines: [machine] }), machine)
}
