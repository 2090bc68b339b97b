import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../../shared/input-error.ts'
import {
  cancellation,
  type Command,
  type CommandResult,
  continueCommand,
  reenterCommand,
  refusal,
  signalCommand,
} from './commands.ts'
import { enter } from './decide.ts'
import { type AdvanceResult, Advancer } from './advancer.ts'
import { Journal, type TransitionListener } from './journal.ts'
import { storedKeys } from './json.ts'
import { type Acquisition, Leases, type Processes } from './leases.ts'
import type { AnyMachine, Machine } from './machine.ts'
import { Machines } from './machines.ts'
import { makeRunId } from './run-id.ts'
import { RunReader } from './run-reader.ts'
import { type Context, freshLedger, hasEnded, isDue, newRun, type Run } from './run.ts'
import type { EngineStore, LeaseHolder, RunFilter } from './store.ts'

export interface EngineOptions {
  store: EngineStore
  processes: Processes
  /** The machines whose stored runs this engine may take up. `start` adds its own. */
  machines?: AnyMachine[]
  /** The wall clock, in epoch milliseconds. */
  now?: () => number
  /** How soon a cancellation by another process, or a jump of the clock, is noticed. */
  pollMs?: number
  /** Called after each audit entry that this engine writes. */
  onTransition?: TransitionListener
}

export interface StartOptions {
  id?: string
  parent?: string
  fields?: Context
  by?: string
}

const ANYONE = 'user'

/**
 * Only `advance` and `drive` execute anything, and they need the lease. The commands are single
 * synchronous transactions that any process may make, inside a transaction of its own if it likes.
 */
export class Engine extends RunReader {
  readonly #journal: Journal
  readonly #machines: Machines
  readonly #leases: Leases
  readonly #advancer: Advancer
  readonly #pollMs: number
  #closed = false

  constructor({ store, processes, machines = [], now = Date.now, ...options }: EngineOptions) {
    super(store)
    this.#pollMs = options.pollMs ?? 500
    this.#journal = new Journal(store, now, options.onTransition)
    this.#machines = new Machines(this.#journal)
    this.#leases = new Leases(this.#journal, processes)
    this.#advancer = new Advancer(this.#journal, this.#leases, this.#machines, this.#pollMs)
    this.register(...machines)
  }

  /** For machines whose nodes use this engine, and so cannot exist before it. */
  register(...machines: AnyMachine[]): void {
    for (const machine of machines) this.#machines.add(machine)
  }

  /** Records a run, without executing it. Given the id of one that exists, returns that one. */
  start<C extends object, Seed>(
    machine: Machine<C, Seed>,
    seed: NoInfer<Seed>,
    { id = makeRunId(machine.name), parent, fields, by }: StartOptions = {},
  ): Run {
    const journal = this.#journal
    this.#machines.add(machine)
    return journal.write(() => {
      const existing = this.run(id)
      if (existing?.machine === machine.name) return existing
      if (existing)
        throw new InputError(`"${id}" is a run of "${existing.machine}". Use another id.`)
      const context = storedKeys(machine.init(seed))
      const parentRun = parent === undefined ? undefined : journal.run(parent)
      const blank = newRun(id, machine.table, parentRun, journal.now())
      journal.store.putTable(machine.table)
      const first = enter(machine, blank, machine.start, freshLedger())
      const run = journal.apply(null, { run: first, context, audit: { outcome: 'start', by } })
      if (fields) journal.store.putFields(id, storedKeys(fields))
      // The parent may have been cancelled, by another process, a moment before this call.
      return parentRun?.status === 'cancelled' ? journal.apply(run, cancellation(run, ANYONE)) : run
    })
  }

  /** Executes until the run ends or waits. A second call meanwhile joins the first. */
  advance(runId: string): Promise<AdvanceResult> {
    return this.#advancer.advance(runId)
  }

  /** Like `advance`, but stays through each wait that has an `until`. */
  async drive(runId: string, { signal }: { signal?: AbortSignal } = {}): Promise<AdvanceResult> {
    for (;;) {
      const result = await this.advance(runId)
      const until = result.kind === 'waiting' ? result.run.wait?.until : null
      if (typeof until !== 'number') return result
      // Short sleeps against the wall clock: one long timer overflows, and stops with the machine.
      const left = until - this.#journal.now()
      await sleep(left > 0 ? Math.min(left, this.#pollMs) : this.#pollMs, undefined, { signal })
      if (this.#closed) return result
    }
  }

  /** The runs that `advance` would execute now, less those that this engine is advancing. */
  due(filter: RunFilter = {}): Run[] {
    const now = this.#journal.now()
    const active = this.runs({ ...filter, active: true })
    return active.filter((run) => isDue(run, now) && !this.isAdvancing(run.id))
  }

  isAdvancing(runId: string): boolean {
    return this.#advancer.isAdvancing(runId)
  }

  /** Answers a wait. The node sees the payload on the next `advance`. */
  signal(runId: string, waitId: string, payload: unknown, by: string = ANYONE): CommandResult {
    return this.#command(runId, signalCommand(waitId, payload, by))
  }

  /** Has a waiting node look again. One that is executing looks again if it goes on to wait. */
  wake(runId: string): void {
    const journal = this.#journal
    journal.write(() => {
      const run = journal.run(runId)
      if (!hasEnded(run) && !run.woken) journal.store.updateRun({ ...run, woken: true })
    })
  }

  /** Takes up a run that needs a person, or that crashed, with fresh budgets. */
  continueRun(runId: string, answer?: string, by: string = ANYONE): CommandResult {
    return this.#command(runId, continueCommand(answer, by))
  }

  /** Moves a run that has ended or is waiting to one of its machine's entries. */
  reenter(runId: string, entry: string, payload?: unknown, by: string = ANYONE): CommandResult {
    return this.#command(runId, reenterCommand(entry, payload, by))
  }

  /** Ends the run and its descendants, unless they are over already. Returns those that it ended. */
  cancel(runId: string, by: string = ANYONE): Run[] {
    const journal = this.#journal
    const cancelTree = (run: Run): Run[] => [
      ...(!hasEnded(run) || run.status === 'needs-human'
        ? [journal.apply(run, cancellation(run, by))]
        : []),
      ...this.children(run.id).flatMap(cancelTree),
    ]
    const cancelled = journal.write(() => cancelTree(journal.run(runId)))
    const ids = cancelled.map(({ id }) => id)
    void this.#advancer.interrupt('cancelled', ids)
    return cancelled
  }

  /** Merges the application's own fields into the index of runs. */
  setFields(runId: string, fields: Context): void {
    const { store } = this.#journal
    this.#journal.write(() => {
      store.putFields(
        this.#journal.run(runId).id,
        storedKeys({ ...store.fields(runId), ...fields }),
      )
    })
  }

  /** Drops what is executing in one run, or in all, and records nothing: it resumes as after a crash. */
  abandon(runId?: string): Promise<void> {
    return this.#advancer.interrupt('abandoned', runId === undefined ? undefined : [runId])
  }

  /** Abandons everything and gives up every lease. */
  async close(): Promise<void> {
    this.#closed = true
    await this.abandon()
    this.#leases.releaseAll()
  }

  /** Keeps the lease of the run's tree between advances, which otherwise take it as they need it. */
  acquire(runId: string): Acquisition {
    return this.#leases.acquire(this.#journal.run(runId).root, this)
  }

  /** Gives the lease up, once the advances under it have returned. */
  release(runId: string): void {
    this.#leases.release(this.#journal.run(runId).root, this)
  }

  holds(runId: string): boolean {
    return this.#leases.isMine(this.#journal.run(runId).root)
  }

  /** The holder of the lease, if it has one that is alive. */
  holder(runId: string): LeaseHolder | undefined {
    return this.#leases.liveHolder(this.#journal.run(runId).root)
  }

  #command(runId: string, command: Command): CommandResult {
    return this.#journal.write(() => {
      const run = this.run(runId)
      if (!run) return refusal('unknown-run', `There is no run "${runId}".`)
      const fit = this.#machines.fit(run)
      const change = command(fit.machine, fit.run, () => this.context(runId))
      // A refused command upgrades nothing: an earlier version may be executing the run.
      if (!('run' in change)) return change
      const before = fit.recordUpgrade?.() ?? run
      const next = { ...change.run, seq: before.seq }
      return { ok: true, run: this.#journal.apply(before, { ...change, run: next }) }
    })
  }
}
