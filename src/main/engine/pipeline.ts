import type { Fits, NeverRepairs, ProvidesNothing, With } from './contract.ts'
import type { AnyNode, Node } from './node.ts'

export interface Placement<Settings = Record<string, unknown>> {
  /** The state's name, in place of the node's. */
  as?: string
  retries?: number
  settings?: Partial<Settings>
}

export interface RepairBudget<Has = Record<string, unknown>> {
  /** How many repairs this gate may make before it asks a person, in all runs or in the one given. */
  budget: number | ((context: Readonly<Has>) => number)
  /** How many failures marked `free` cost nothing. Later ones draw on `budget`. */
  free?: number
}

export interface Placed extends Placement {
  node: AnyNode
}

export type Stage =
  { kind: 'step'; step: Placed } | { kind: 'gate'; checks: Placed[]; repair: Placed & RepairBudget }

export interface Pipeline<Seed, Has> {
  name: string
  /** What kind of thing a run starts from, for an application that has several. */
  seedKind: string
  stages: readonly Stage[]
  /** For the compiler alone. */
  contract?: { seed: Seed; has: Has }
}

export interface Fragment<Requires, Provides> {
  stages: readonly Stage[]
  /** For the compiler alone. */
  contract?: { requires: Requires; provides: Provides }
}

/** What the engine adds to the context of a repair node. */
export interface RepairContext<Failure> {
  lastFailure: Failure
  /** The summaries of this gate's earlier failures, oldest first. */
  priorAttemptSummaries: string[]
}

type Kind = 'pipeline' | 'fragment'
type SomeNode = Node<never, object, unknown, never>
type ContractOf<Some> =
  Some extends Node<infer Requires, infer Provides, infer Failure, infer _Settings>
    ? { requires: Requires; provides: Provides; failure: Failure }
    : never

/** `Adds` is what the stages so far provide, on top of `Seed`. */
export interface Builder<Of extends Kind, Seed, Adds> {
  then<Requires, Provides, Failure, Settings>(
    node: Node<Requires, Provides, Failure, Settings> &
      NoInfer<Fits<With<Seed, Adds>, Requires> & NeverRepairs<Failure>>,
    placement?: Placement<NoInfer<Settings>>,
  ): Builder<Of, Seed, With<Adds, Provides>>

  use<Requires, Provides>(
    fragment: Fragment<Requires, Provides> & NoInfer<Fits<With<Seed, Adds>, Requires>>,
  ): Builder<Of, Seed, With<Adds, Provides>>

  gate<Checks extends [SomeNode, ...SomeNode[]]>(
    ...checks: {
      [At in keyof Checks]: Checks[At] &
        NoInfer<
          Fits<With<Seed, Adds>, ContractOf<Checks[At]>['requires']> &
            ProvidesNothing<ContractOf<Checks[At]>['provides']>
        >
    }
  ): OpenGate<Of, Seed, Adds, ContractOf<Checks[number]>['failure']>

  build(): Of extends 'pipeline' ? Pipeline<Seed, With<Seed, Adds>> : Fragment<Seed, Adds>
}

/** A gate can only be closed, by its repair node. */
export interface OpenGate<Of extends Kind, Seed, Adds, GateFailure> {
  repair<Requires, Provides, Failure, Settings>(
    node: Node<Requires, Provides, Failure, Settings> &
      NoInfer<
        Fits<With<With<Seed, Adds>, RepairContext<GateFailure>>, Requires> &
          ProvidesNothing<Provides> &
          NeverRepairs<Failure>
      >,
    options: RepairBudget<With<Seed, Adds>> & Placement<NoInfer<Settings>>,
  ): Builder<Of, Seed, Adds>
}

export function definePipeline<Seed extends object = object>(
  name: string,
  seedKind?: string,
): Builder<'pipeline', Seed, object>
export function definePipeline(name: string, seedKind: string = name): unknown {
  return builder([], (stages) => ({ name, seedKind, stages }))
}

/** A reusable run of stages. `Requires` is what it needs from the pipeline that uses it. */
export function defineFragment<Requires extends object = object>(): Builder<
  'fragment',
  Requires,
  object
>
export function defineFragment(): unknown {
  return builder([], (stages) => ({ stages }))
}

function builder(stages: Stage[], finish: (stages: Stage[]) => object): object {
  const add = (...more: Stage[]): object => builder([...stages, ...more], finish)
  return {
    // oxlint-disable-next-line unicorn/no-thenable -- a builder is built, never awaited
    then: (node: AnyNode, placement?: Placement) => {
      if (typeof node === 'function')
        throw new TypeError('Call build() before awaiting a pipeline.')
      return add({ kind: 'step', step: { ...placement, node } })
    },
    use: (fragment: Fragment<unknown, unknown>) => add(...fragment.stages),
    gate: (...checks: AnyNode[]) => ({
      repair: (node: AnyNode, options: RepairBudget & Placement) =>
        add({
          kind: 'gate',
          checks: checks.map((node) => ({ node })),
          repair: { ...options, node },
        }),
    }),
    build: () => finish(stages),
  }
}
