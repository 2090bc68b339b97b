import { setImmediate } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { RunInterrupted } from './errors.ts'
import { Execution } from './execution.ts'
import type { Journal } from './journal.ts'
import { storedKeys } from './json.ts'
import type { Leases } from './leases.ts'
import type { Machines } from './machines.ts'
import { isDue, type Run } from './run.ts'
import type { LeaseHolder } from './store.ts'

export type AdvanceResult =
  /** `interrupted`: it was abandoned here, or another engine took the lease. */
  | { kind: 'ended' | 'waiting' | 'interrupted'; run: Run }
  | { kind: 'busy'; run: Run; holder: LeaseHolder }

const BREATH_MS = 20

interface Flight {
  controller: AbortController
  /** Aborts the executor if the stored run has moved on without it. */
  check?: () => void
  result?: Promise<AdvanceResult>
}

/** Takes runs from state to state, each at most once at a time. */
export class Advancer {
  readonly #flights = new Map<string, Flight>()
  readonly #journal: Journal
  readonly #leases: Leases
  readonly #machines: Machines
  readonly #pollMs: number

  constructor(journal: Journal, leases: Leases, machines: Machines, pollMs: number) {
    this.#journal = journal
    this.#leases = leases
    this.#machines = machines
    this.#pollMs = pollMs
  }

  isAdvancing(runId: string): boolean {
    return this.#flights.has(runId)
  }

  async advance(runId: string): Promise<AdvanceResult> {
    const current = this.#flights.get(runId)
    if (current?.controller.signal.aborted) {
      await Promise.allSettled([current.result])
      return this.advance(runId)
    }
    if (current?.result) return current.result
    const run = this.#journal.run(runId)
    if (!isDue(run, this.#journal.now())) return settled(run)
    const flight: Flight = { controller: new AbortController() }
    this.#flights.set(runId, flight)
    // Nothing executes inside this call, which may come from a listener or an open transaction.
    flight.result = Promise.resolve().then(() => this.#fly(run, flight))
    return flight.result
  }

  /** Resolves once each of those advances has returned. */
  async interrupt(why: RunInterrupted['why'], runIds?: string[]): Promise<void> {
    const flights = (runIds ?? [...this.#flights.keys()]).flatMap(
      (id) => this.#flights.get(id) ?? [],
    )
    for (const { controller } of flights) controller.abort(new RunInterrupted(why))
    await Promise.allSettled(flights.flatMap(({ result }) => result ?? []))
  }

  async #fly({ id, root }: Run, flight: Flight): Promise<AdvanceResult> {
    // Another process can only cancel by writing a row, which somebody has to look at.
    const watch = setInterval(() => flight.check?.(), this.#pollMs).unref()
    try {
      const lease = this.#leases.acquire(root, flight)
      if (!lease.acquired) return { kind: 'busy', run: this.#journal.run(id), holder: lease.holder }
      // The last look and the end of the flight share a tick, so no wake can fall between them.
      let run = this.#journal.run(id)
      while (isDue(run, this.#journal.now())) {
        const before = run.wait
        await this.#loop(run, flight)
        run = this.#journal.run(id)
        // A node that goes back to a timer which has already fired would spin.
        if (before && isDeepStrictEqual(run.wait, before) && !run.woken && !run.received) break
      }
      return settled(run)
    } catch (error) {
      flight.controller.abort(error)
      if (!(error instanceof RunInterrupted)) throw error
      const run = this.#journal.run(id)
      return { kind: run.status === 'cancelled' ? 'ended' : 'interrupted', run }
    } finally {
      clearInterval(watch)
      this.#flights.delete(id)
      this.#leases.release(root, flight)
    }
  }

  async #loop(from: Run, flight: Flight): Promise<void> {
    const { controller } = flight
    const journal = this.#journal
    const { machine, recordUpgrade } = this.#machines.fit(from)
    const scope = { journal, leases: this.#leases, machine, controller }
    controller.signal.throwIfAborted()
    let run =
      from.status === 'waiting' || recordUpgrade
        ? await journal.writeWithRetries(() => this.#takeUp(from))
        : from
    const context = storedKeys(journal.store.context(run.id))
    let breathedAt = performance.now()
    while (run.status === 'running') {
      const execution = new Execution(scope, run)
      flight.check = () => {
        try {
          execution.current()
        } catch (error) {
          controller.abort(error)
        }
      }
      run = await execution.perform(context)
      flight.check = undefined
      // States that never await anything would otherwise keep timers and input from running.
      if (performance.now() - breathedAt > BREATH_MS) {
        await setImmediate()
        breathedAt = performance.now()
      }
    }
    if (run.status === 'waiting' && isDue(run, journal.now())) await setImmediate()
  }

  /** Upgrades the run if it needs it, and ends its wait if it has one. */
  #takeUp({ id, root }: Run): Run {
    const stored = this.#journal.run(id)
    if (!this.#leases.isMine(root)) throw new RunInterrupted('superseded')
    const run = this.#machines.fit(stored).recordUpgrade?.() ?? stored
    if (run.status !== 'waiting') return run
    const resumed: Run = { ...run, status: 'running', wait: null, waited: run.wait, woken: false }
    return this.#journal.apply(run, { run: resumed })
  }
}

const settled = (run: Run): AdvanceResult => ({
  kind: run.status === 'waiting' ? 'waiting' : 'ended',
  run,
})
