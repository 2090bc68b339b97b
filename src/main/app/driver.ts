import { grantSlots } from '../capacity/slots.ts'
import { DurableWriteError, isStorageFault } from '../engine/errors.ts'
import { stop } from '../process/supervisor.ts'
import { RunDriver } from '../runs/drive/run-driver.ts'
import { jobFolder } from '../store/places.ts'
import type { Tools } from '../store/tools.ts'
import { causeOf, reportTrouble } from '../store/trouble.ts'
import type { TaskMachine } from '../tasks/pipeline.ts'
import type { Log } from './log.ts'
import type { Notifier } from './notify/notifier.ts'
import { refreshSummary, unsettleWaitingRuns } from './views/summary.ts'

/** Stored instants and other processes' writes are looked at this often. No timer is set for a reset, as timers stop in sleep. */
const POLL_MS = 250
const POLLS_PER_HEARTBEAT = 4
const DISK_RETRY_MS = 5000

/** Takes the leases of the runs that have something to do, and gives each up when it has settled. */
export class Driver {
  /** Set while the database cannot be written, which is why it is not a row. */
  diskFault: string | null = null

  readonly #tools: Tools
  readonly #taskMachine: TaskMachine
  readonly #drives: (runId: string) => boolean
  readonly #notifier: Notifier
  readonly #log: Log
  readonly #runs = new Map<string, RunDriver>()
  readonly #poll: NodeJS.Timeout
  #soon: NodeJS.Immediate | undefined
  #later: NodeJS.Timeout | undefined
  #notBefore = 0
  #blocks: string
  #closed = false

  constructor(
    tools: Tools,
    taskMachine: TaskMachine,
    drives: (runId: string) => boolean,
    notifier: Notifier,
    log: Log,
  ) {
    this.#tools = tools
    this.#taskMachine = taskMachine
    this.#drives = drives
    this.#notifier = notifier
    this.#log = log
    this.#blocks = JSON.stringify(tools.store.blocks.all())
    tools.store.changes.on('change', () => this.poke())
    let polls = 0
    this.#poll = setInterval(() => {
      tools.store.lookForChanges()
      if (++polls % POLLS_PER_HEARTBEAT === 0) this.poke()
    }, POLL_MS)
    this.poke()
  }

  poke(): void {
    if (!this.#closed) this.#soon ??= setImmediate(() => this.#tick())
  }

  /** The folders of the calls and checks that are at work for the runs driven here. */
  jobFolders(): string[] {
    const { calls, checks } = this.#tools.store
    return [...this.#runs.keys()]
      .flatMap((runId) => [...calls.of(runId), ...checks.of(runId)])
      .filter(({ endedAt }) => endedAt === null)
      .map((job) => jobFolder(this.#tools, job))
  }

  /** Takes the lease now, so that a run starts in the process, and the environment, that asked for it. */
  adopt(runId: string): RunDriver | undefined {
    const { engine } = this.#tools
    if (this.#runs.has(runId) || this.#closed) return this.#runs.get(runId)
    // It is still ours if the write that gave it up was rolled back.
    const isFree = !engine.holder(runId) || engine.holds(runId)
    if (isFree && engine.acquire(runId).acquired) {
      const onJobEnd = (error?: unknown): void => {
        if (error !== undefined) this.#fail(runId, error)
        this.poke()
      }
      this.#runs.set(runId, new RunDriver(this.#tools, runId, this.#taskMachine, onJobEnd))
    }
    return this.#runs.get(runId)
  }

  /** Resolves to the runs that were being driven. The caller still holds their leases. */
  async close(agents: 'leave' | 'stop'): Promise<string[]> {
    this.#closed = true
    clearInterval(this.#poll)
    clearImmediate(this.#soon)
    clearTimeout(this.#later)
    await Promise.all(this.#runs.values().map((run) => run.letGo()))
    if (agents === 'stop') await Promise.all(this.jobFolders().map(stop))
    return [...this.#runs.keys()]
  }

  #tick(): void {
    this.#soon = undefined
    if (performance.now() < this.#notBefore) return
    const { store } = this.#tools
    const runIds = new Set([
      ...store.index.due(store.now()).filter(this.#drives),
      ...this.#runs.keys(),
    ])
    for (const runId of runIds) {
      try {
        this.#tickRun(runId)
      } catch (error) {
        this.#fail(runId, error)
      }
    }
    try {
      if (this.#runs.size > 0) store.atomically(() => this.#serveQueue())
      store.atomically(() => this.#announceBlocks())
      this.#notifier.send()
      if (performance.now() >= this.#notBefore) this.#setDiskFault(null)
    } catch (error) {
      this.#fail(null, error)
    }
  }

  #tickRun(runId: string): void {
    const { store } = this.#tools
    if (!store.index.get(runId)) return void this.#runs.delete(runId)
    const driver = this.adopt(runId)
    if (!driver) return
    try {
      // One transaction, so that no command can fall between the last look and "settled".
      store.atomically(() => this.#conclude(runId, driver.tick()))
    } catch (error) {
      // Its jobs were started for rows that have been rolled back, and the next tick would throw too.
      void driver.letGo()
      if (isDiskFault(error)) throw error
      this.#fail(runId, error)
      store.atomically(() => this.#conclude(runId, true))
    }
  }

  #conclude(runId: string, settled: boolean): void {
    refreshSummary(this.#tools, runId, settled)
    this.#notifier.record(runId)
    if (!settled) return
    this.#tools.engine.release(runId)
    this.#runs.delete(runId)
  }

  #serveQueue(): void {
    const now = this.#tools.store.now()
    const againAt = grantSlots(this.#tools, now)
    clearTimeout(this.#later)
    if (againAt !== null) this.#later = setTimeout(() => this.poke(), againAt - now)
  }

  /** A block belongs to no run, yet every run that waits has to hear of it. */
  #announceBlocks(): void {
    const { store } = this.#tools
    const blocks = JSON.stringify(store.blocks.all())
    if (blocks === this.#blocks) return
    unsettleWaitingRuns(store)
    for (const runId of this.#runs.keys()) store.index.touch(runId)
    this.#blocks = blocks
  }

  #fail(runId: string | null, error: unknown): void {
    this.#log('error', {
      run: runId,
      error: error instanceof Error ? error.name : null,
      stack: framesOf(error),
    })
    try {
      if (runId === null || isDiskFault(error)) throw error
      const cause = causeOf(this.#tools.store.runs.require(runId), error)
      const detail = `${cause} Nothing is lost. Mend the cause, then resume.`
      reportTrouble(this.#tools.store, runId, {
        title: 'The run could not go on.',
        detail,
        checkId: null,
      })
    } catch (fault) {
      // Whatever failed could not tidy up after itself, which recovery does.
      if (runId !== null) void this.#runs.get(runId)?.letGo()
      this.#notBefore = performance.now() + DISK_RETRY_MS
      const { message } = fault instanceof DurableWriteError ? fault : new DurableWriteError(fault)
      this.#setDiskFault(`${message} The data folder is ${this.#tools.home}.`)
    }
  }

  #setDiskFault(fault: string | null): void {
    if (fault === this.diskFault) return
    this.diskFault = fault
    this.#tools.store.changes.emit('change')
  }
}

const isDiskFault = (error: unknown): boolean =>
  error instanceof DurableWriteError || isStorageFault(error)

/** Without the message, which may quote a command or its output. */
const framesOf = (error: unknown): string | null =>
  (error instanceof Error && error.stack?.match(/^\s+at .*$/gm)?.join('\n')) || null
