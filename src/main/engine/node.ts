import { z } from 'zod'
import type { NodeOutcome, RepairFailureBase } from './outcome.ts'
import type { Received, Wait } from './run.ts'
import type { StepRunner } from './step-runner.ts'

type Nothing = Record<never, never>
type Signals = Record<string, z.ZodType>
type NoKeys = z.ZodObject<Nothing>

/** zod types an object with no keys as one whose every key is `never`, which nothing satisfies. */
type Keys<Value> = string extends keyof Value
  ? [Value[keyof Value]] extends [never]
    ? Nothing
    : Value
  : Value

type ReceivedOf<Schemas extends Signals> = {
  [Name in keyof Schemas]: Received<Name, z.output<Schemas[Name]>>
}[keyof Schemas]

export interface NodeOptions<Settings = Nothing, Signal = Received> {
  runId: string
  /** The same after a wait or a crash, and different on the next visit or retry. */
  key: string
  signal: AbortSignal
  step: StepRunner
  /** 1, and one more for each `retry`. */
  attempt: number
  /** The `detail` of the last `retry`. */
  hint?: string
  /** What a person said to `continueRun`. It lasts until this step or gate is passed. */
  answer?: string
  settings: Settings
  /** The wait that this visit has just come back from. */
  waited?: Wait
  /** The signal that ended that wait, if one did. It is given again after a crash, not a wait. */
  received?: Signal
}

/** `Failure` is `never` for a node that does not ask for repair. */
export interface Node<Requires = Nothing, Provides = Nothing, Failure = never, Settings = Nothing> {
  name: string
  requires: z.ZodObject
  provides: z.ZodObject
  settings: z.ZodObject
  signals: Signals
  retries: number
  llmLabel?: string
  /** Called directly, as in a unit test, it makes up the options that are left out. */
  run(
    context: Requires,
    options: Partial<NodeOptions<Settings>> & Pick<NodeOptions, 'step'>,
  ): Promise<NodeOutcome<Provides, Failure>>
}

export interface NodeDefinition<
  Requires extends z.ZodObject,
  Provides extends z.ZodObject,
  Failure,
  Settings extends z.ZodObject,
  Schemas extends Signals,
> {
  name: string
  /** The keys of the context that the node is given. It sees no others. */
  requires?: Requires
  provides?: Provides
  settings?: Settings
  /** The schema of the signal that answers each of the node's waits, by the wait's name. */
  signals?: Schemas
  /** How many times `retry` runs it again. */
  retries?: number
  llmLabel?: string
  run(
    context: Keys<z.output<Requires>>,
    options: NodeOptions<Keys<z.output<Settings>>, ReceivedOf<Schemas>>,
  ):
    | NodeOutcome<NoInfer<Keys<z.input<Provides>>>, Failure>
    | Promise<NodeOutcome<NoInfer<Keys<z.input<Provides>>>, Failure>>
}

export function defineNode<
  Requires extends z.ZodObject = NoKeys,
  Provides extends z.ZodObject = NoKeys,
  Failure extends RepairFailureBase = never,
  Settings extends z.ZodObject = NoKeys,
  Schemas extends Signals = Nothing,
>(
  definition: NodeDefinition<Requires, Provides, Failure, Settings, Schemas>,
): NoInfer<
  Node<Keys<z.input<Requires>>, Keys<z.output<Provides>>, Failure, Keys<z.output<Settings>>>
>
export function defineNode(
  definition: NodeDefinition<z.ZodObject, z.ZodObject, RepairFailureBase, z.ZodObject, Signals>,
): AnyNode {
  const { name, llmLabel, signals = {}, retries = 0 } = definition
  const { requires = z.object({}), provides = z.object({}), settings = z.object({}) } = definition
  return {
    name,
    requires,
    provides,
    settings,
    signals,
    retries,
    llmLabel,
    run: async (context, options) =>
      definition.run(context, {
        runId: name,
        key: name,
        attempt: 1,
        ...options,
        signal: options.signal ?? new AbortController().signal,
        settings: options.settings ?? settings.parse({}),
      }),
  }
}

export type AnyNode = Node<
  Record<string, unknown>,
  Record<string, unknown>,
  RepairFailureBase,
  Record<string, unknown>
>
