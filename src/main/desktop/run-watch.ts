import type { Overview, Update } from '../../shared/contract.ts'
import type { Settings } from '../../shared/settings.ts'
import type { RunSummary } from '../../shared/views/run.ts'
import type { App } from '../app/app.ts'

type RunListener = (before: RunSummary | undefined, run: RunSummary) => void

/** The runs and settings as they are now, for the parts of the desktop that outlive the window. */
export class RunWatch {
  settings: Settings
  readonly #runs: Map<string, RunSummary>
  readonly #runListeners: RunListener[] = []
  readonly #changeListeners: (() => void)[] = []

  static async of(app: App): Promise<RunWatch> {
    const early: Update[] = []
    const stopCollecting = app.subscribe((update) => early.push(update))
    const overview = await app.call('overview', {})
    stopCollecting()
    const watch = new RunWatch(overview)
    for (const update of early) if (update.seq > overview.seq) watch.#apply(update)
    app.subscribe((update) => watch.#apply(update))
    return watch
  }

  private constructor({ runs, settings }: Overview) {
    this.settings = settings
    this.#runs = new Map(runs.map((run) => [run.id, run]))
  }

  runs(): RunSummary[] {
    return [...this.#runs.values()]
  }

  /** The runs that will move on without a person. */
  going(): RunSummary[] {
    return this.runs().filter((run) => !run.settled || run.wakesAt !== null)
  }

  onRun(listener: RunListener): void {
    this.#runListeners.push(listener)
  }

  /** Calls the listener now, and after each update. */
  onChange(listener: () => void): void {
    this.#changeListeners.push(listener)
    listener()
  }

  #apply({ runs, removed, settings }: Update): void {
    this.settings = settings
    for (const id of removed) this.#runs.delete(id)
    for (const run of runs) {
      const before = this.#runs.get(run.id)
      this.#runs.set(run.id, run)
      for (const listener of this.#runListeners) listener(before, run)
    }
    for (const listener of this.#changeListeners) listener()
  }
}
