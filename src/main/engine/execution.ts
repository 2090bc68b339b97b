import { messageOf } from '../../shared/message-of.ts'
import { type Change, decide } from './decide.ts'
import { DurableWriteError, isStorageFault, RunInterrupted } from './errors.ts'
import type { Journal } from './journal.ts'
import { storedCopy, storedKeys } from './json.ts'
import type { Leases } from './leases.ts'
import type { AnyMachine, EndState, Visit, WorkState } from './machine.ts'
import { fatal, type Outcome } from './outcome.ts'
import type { Context, Run } from './run.ts'
import type { StepOptions } from './step-runner.ts'

export interface ExecutionScope {
  journal: Journal
  leases: Leases
  machine: AnyMachine
  /** Aborting it drops the execution: nothing more is recorded. */
  controller: AbortController
}

/** One call of a state's executor, from a running run to the record of what came of it. */
export class Execution {
  readonly #scope: ExecutionScope
  readonly #run: Run
  #over = false

  constructor(scope: ExecutionScope, run: Run) {
    this.#scope = scope
    this.#run = run
  }

  /** Resolves to the run as recorded, and folds what the state provided into `context`. */
  async perform(context: Context): Promise<Run> {
    const { journal, machine } = this.#scope
    const state = machine.states[this.#run.state]
    if (!state) throw new Error(`Machine "${machine.name}" has no state "${this.#run.state}".`)
    const next = await ('end' in state ? this.#end(state, context) : this.#work(state, context))
    this.#over = true
    let changes: Context | undefined
    const run = await journal.writeWithRetries(() => {
      const current = this.current()
      const change = next(current)
      changes = change.context
      return journal.apply(current, change)
    })
    Object.assign(context, changes)
    return run
  }

  /** The fence: the stored run, provided that this execution may still write to it. */
  current(): Run {
    const { journal, leases, controller } = this.#scope
    controller.signal.throwIfAborted()
    const run = journal.run(this.#run.id)
    if (run.status === 'cancelled') throw new RunInterrupted('cancelled')
    if (run.visit !== this.#run.visit || run.status !== 'running' || !leases.isMine(run.root)) {
      throw new RunInterrupted('superseded')
    }
    return run
  }

  async #work(state: WorkState<object>, context: Context): Promise<(run: Run) => Change> {
    const { machine, journal } = this.#scope
    const outcome = await this.#guarded(
      async () => storable(await state.execute(Object.freeze({ ...context }), this.#visit())),
      fatal,
    )
    return (run) => decide(machine, run, context, outcome, journal.now())
  }

  async #end(state: EndState<object>, context: Context): Promise<(run: Run) => Change> {
    const detail = await this.#guarded<string | null>(
      async () => {
        await state.onEnd?.(context, { ...this.#visit(), detail: this.#run.detail })
        return null
      },
      (message) => message,
    )
    return (run) => ({ run: { ...run, status: state.end }, audit: { outcome: 'end', detail } })
  }

  /** Turns an executor's own throw into a value, and stops waiting for it on an abort. */
  async #guarded<Value>(
    work: () => Promise<Value>,
    onThrow: (message: string) => Value,
  ): Promise<Value> {
    const { signal } = this.#scope.controller
    signal.throwIfAborted()
    const { promise, resolve, reject } = Promise.withResolvers<Value>()
    const onAbort = (): void => reject(signal.reason)
    signal.addEventListener('abort', onAbort)
    work().then(resolve, reject)
    try {
      return await promise
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof DurableWriteError) throw error
      if (isStorageFault(error)) throw new DurableWriteError(error)
      return onThrow(messageOf(error))
    } finally {
      signal.removeEventListener('abort', onAbort)
    }
  }

  #visit(): Visit {
    const { id, visit, ledger, waited, received } = this.#run
    return {
      runId: id,
      key: `${id}.${visit}`,
      signal: this.#scope.controller.signal,
      step: { do: (name, work, options) => this.#step(name, work, options) },
      ledger,
      waited: waited ?? undefined,
      received: received ?? undefined,
    }
  }

  async #step<Value>(
    name: string,
    work: () => Value | Promise<Value>,
    { record }: StepOptions<Value> = {},
  ): Promise<Value> {
    const { journal, controller } = this.#scope
    const { id } = this.#run
    controller.signal.throwIfAborted()
    const recorded = journal.store.step(id, name)
    // A name stands for one piece of work, so the record holds what `work` returned.
    if (recorded) return recorded.value as Value

    const result = await work()
    if (this.#over || (record && !record(result))) return result
    const value = storedCopy(result, `step ${name}`)
    try {
      await journal.writeWithRetries(() => {
        this.current()
        journal.store.putStep(id, name, value)
      })
    } catch (error) {
      // The node may catch this, and must not get to record an outcome built on it.
      if (!this.#over) controller.abort(error)
      throw error
    }
    return structuredClone(value)
  }
}

function storable(outcome: Outcome): Outcome<Context> {
  if (typeof outcome?.ok !== 'boolean') throw new TypeError('The state returned no outcome.')
  if (outcome.ok) return { ok: true, provides: storedKeys(outcome.provides) }
  return storedCopy(outcome, outcome.reason)
}
