export { InputError } from '../../shared/input-error.ts'
export type { CommandResult, Refusal } from '../engine/commands.ts'
export {
  type CompileOptions,
  compilePipeline,
  type PipelineContext,
} from '../engine/compile-pipeline.ts'
export type {
  ContractError,
  ContractTypeError,
  MustNotProvide,
  RepairOutsideGate,
} from '../engine/contract.ts'
export type { AdvanceResult } from '../engine/advancer.ts'
export type { Engine, StartOptions } from '../engine/engine.ts'
export { DurableWriteError, RunInterrupted, StructureChangedError } from '../engine/errors.ts'
export type { Acquisition } from '../engine/leases.ts'
export {
  type AnyMachine,
  defineMachine,
  type Edge,
  type EndState,
  type Entry,
  type Machine,
  type MachineDefinition,
  type MachineTable,
  type Situation,
  type StateMap,
  type Visit,
  type WorkState,
} from '../engine/machine.ts'
export { defineNode, type Node, type NodeDefinition, type NodeOptions } from '../engine/node.ts'
export {
  type Declined,
  fatal,
  needsHuman,
  type NodeOutcome,
  type Ok,
  ok,
  type Outcome,
  type Repair,
  repair,
  type RepairFailureBase,
  retry,
  stop,
  wait,
  type Waiting,
  type WaitRequest,
} from '../engine/outcome.ts'
export { TERMINAL_STATES } from '../engine/pipeline-edges.ts'
export {
  type Builder,
  defineFragment,
  definePipeline,
  type Fragment,
  type OpenGate,
  type Pipeline,
  type Placement,
  type RepairBudget,
  type RepairContext,
} from '../engine/pipeline.ts'
export { makeRunId } from '../engine/run-id.ts'
export type { Ledger, Received, Run, RunStatus, Transition, Wait } from '../engine/run.ts'
export type { StepOptions, StepRunner } from '../engine/step-runner.ts'
export type { EdgeCount, LeaseHolder, RunFilter } from '../engine/store.ts'
export { type Database, openDatabase } from '../store/database.ts'
export { createEngine, type SqliteEngineOptions } from '../store/sqlite-engine.ts'
