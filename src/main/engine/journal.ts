import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../../shared/input-error.ts'
import type { Change } from './decide.ts'
import { DurableWriteError, isStorageFault } from './errors.ts'
import type { Run, Transition } from './run.ts'
import type { EngineStore } from './store.ts'

export type TransitionListener = (transition: Transition, run: Run) => void

const WRITE_RETRY_DELAYS_MS = [25, 100, 400]

/** The engine's one way of writing: a transaction, then word to the listener. */
export class Journal {
  readonly store: EngineStore
  readonly now: () => number
  readonly #onTransition: TransitionListener | undefined
  #unannounced: [Transition, Run][] = []

  constructor(store: EngineStore, now: () => number, onTransition?: TransitionListener) {
    this.store = store
    this.now = now
    this.#onTransition = onTransition
  }

  run(runId: string): Run {
    const run = this.store.run(runId)
    if (!run) throw new InputError(`There is no run "${runId}".`)
    return run
  }

  write<Result>(work: () => Result): Result {
    const written: [Transition, Run][] = (this.#unannounced = [])
    let result: Result
    try {
      result = this.store.transaction(work)
    } catch (error) {
      throw isStorageFault(error) ? new DurableWriteError(error) : error
    }
    for (const [transition, run] of written) this.#onTransition?.(transition, run)
    return result
  }

  /** For the result of work already paid for, which is worth a few more tries. */
  async writeWithRetries<Result>(work: () => Result): Promise<Result> {
    for (const delay of WRITE_RETRY_DELAYS_MS) {
      try {
        return this.write(work)
      } catch (error) {
        if (!(error instanceof DurableWriteError)) throw error
        await sleep(delay)
      }
    }
    return this.write(work)
  }

  /** Stores a change to `before`, which is null for a new run. Call it inside `write`. */
  apply(before: Run | null, { run: next, context = {}, audit }: Change): Run {
    const at = this.now()
    const run = { ...next, seq: next.seq + (audit ? 1 : 0), updatedAt: at }
    if (before) this.store.updateRun(run)
    else this.store.insertRun(run)
    this.store.putContext(run.id, context)
    if (before && before.visit !== run.visit) this.store.clearSteps(run.id)
    if (audit) {
      const transition: Transition = {
        runId: run.id,
        seq: run.seq,
        at,
        from: before?.state ?? null,
        to: run.state,
        outcome: audit.outcome,
        label: audit.label ?? null,
        by: audit.by ?? null,
        detail: audit.detail ?? null,
        changed: Object.keys(context),
        model: audit.model ?? null,
      }
      this.store.appendTransition(transition)
      this.#unannounced.push([transition, run])
    }
    return run
  }
}
