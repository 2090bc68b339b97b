import { createHash } from 'node:crypto'
import type { ZodType } from 'zod'
import type { Outcome, OutcomeKind } from './outcome.ts'
import type { Context, EndStatus, Ledger, Received, Wait } from './run.ts'
import type { StepRunner } from './step-runner.ts'

/** What an executor is told about the visit that it serves. */
export interface Visit {
  runId: string
  /** The same after a wait or a crash, and different on the next visit or retry. */
  key: string
  signal: AbortSignal
  step: StepRunner
  ledger: Readonly<Ledger>
  /** The wait that this visit has just come back from. */
  waited?: Wait
  /** The signal that ended that wait, if one did. It is given again after a crash, not a wait. */
  received?: Received
}

export interface WorkState<C> {
  execute(context: Readonly<C>, visit: Visit): Outcome<Partial<C>> | Promise<Outcome<Partial<C>>>
  /** The schema of the signal that answers each wait, by the wait's name. */
  signals?: Record<string, ZodType>
  /** Why a well-formed signal does not fit this run. Pure: it runs in whichever process signals. */
  refuse?(context: Readonly<C>, signal: Received): string | undefined
  llmLabel?: string
  /** Where `continueRun` goes after this state gave up or crashed; by default, here. */
  resumeAt?: string
}

export interface EndState<C> {
  end: EndStatus
  /** Runs, at least once, before the run counts as ended. A throw is recorded and changes nothing. */
  onEnd?(context: Readonly<C>, visit: Visit & { detail: string | null }): void | Promise<void>
}

export interface Situation<C> {
  /** With the outcome's keys already folded in. */
  context: Readonly<C>
  ledger: Readonly<Ledger>
  outcome: Outcome
}

/** Of the edges from a state on an outcome, the first whose guard holds is taken. */
export interface Edge<C> {
  from: string
  to: string
  on: Exclude<OutcomeKind, 'wait'>
  label?: string
  when?(situation: Situation<C>): boolean
  /** The ledger after this edge; by default a fresh one. */
  ledger?(situation: Situation<C>): Ledger
}

/** A way back into a run that has ended or is waiting. */
export interface Entry<C> {
  to: string
  /** Returns the keys to change, or why the entry is refused. */
  enter?(context: Readonly<C>, payload: unknown): Partial<C> | string
}

/** The new name of each state of an earlier structure. A state that is left out keeps its name. */
export type StateMap = Record<string, string>

export interface MachineDefinition<C, Seed> {
  name: string
  start: string
  /** The end state for a throw, and for an outcome that no edge takes. */
  onError: string
  init(seed: Seed): C
  states: Record<string, WorkState<C> | EndState<C>>
  edges: Edge<C>[]
  entries?: Record<string, Entry<C>>
  /** The earlier structures whose runs this machine takes up, by their `table.hash`. */
  upgrades?: Record<string, StateMap>
}

/** A machine's shape as plain data. */
export interface MachineTable {
  name: string
  /** Covers states and edges alone, so models, settings, budgets and labels may change. */
  hash: string
  start: string
  states: { name: string; end: EndStatus | null }[]
  edges: { from: string; to: string; on: OutcomeKind; label: string }[]
  entries: { name: string; to: string }[]
}

export interface Machine<C = Context, Seed = never> extends MachineDefinition<C, Seed> {
  table: MachineTable
  edgesFrom: ReadonlyMap<string, readonly Edge<C>[]>
}

/** A machine of any context and seed. */
export type AnyMachine = Machine<object>

export function defineMachine<C extends object, Seed = C>(
  definition: MachineDefinition<C, Seed>,
): Machine<C, Seed> {
  assertSound(definition)
  const edgesFrom = Map.groupBy(definition.edges, (edge) => edge.from)
  return { ...definition, table: tableOf(definition), edgesFrom }
}

function tableOf<C>(definition: MachineDefinition<C, never>): MachineTable {
  const { name, start } = definition
  const states = Object.entries(definition.states).map(([name, state]) => ({
    name,
    end: 'end' in state ? state.end : null,
  }))
  const edges = definition.edges.map(({ from, to, on, label }) => ({
    from,
    to,
    on,
    label: label ?? on,
  }))
  const entries = Object.entries(definition.entries ?? {}).map(([name, { to }]) => ({ name, to }))
  const shape = [name, start, states, edges.map(({ from, to, on }) => [from, to, on])]
  const hash = createHash('sha256').update(JSON.stringify(shape)).digest('hex').slice(0, 16)
  return { name, hash, start, states, edges, entries }
}

function assertSound<C>(definition: MachineDefinition<C, never>): void {
  const { name, start, onError, states, edges, entries = {}, upgrades = {} } = definition
  const named = [
    start,
    onError,
    ...edges.flatMap(({ from, to }) => [from, to]),
    ...Object.values(entries).map(({ to }) => to),
    ...Object.values(upgrades).flatMap((map) => Object.values(map)),
    ...Object.values(states).flatMap((state) => ('end' in state ? [] : (state.resumeAt ?? []))),
  ]
  const unknown = named.find((state) => !Object.hasOwn(states, state))
  if (unknown !== undefined) throw new Error(`Machine "${name}" has no state "${unknown}".`)

  const sources = new Set(edges.map(({ from }) => from))
  for (const [stateName, state] of Object.entries(states)) {
    const fault = (what: string): Error =>
      new Error(`In machine "${name}", "${stateName}" ${what}.`)
    if ('end' in state) {
      if (sources.has(stateName)) throw fault('is an end state, so no edge may leave it')
    } else if (stateName === onError) throw fault('takes errors, so it must be an end state')
    else if (!sources.has(stateName)) throw fault('has no edge out')
  }
}
