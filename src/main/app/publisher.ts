import type { Overview, Update } from '../../shared/contract.ts'
import type { RunSummary } from '../../shared/views/run.ts'
import { providerViews } from '../capacity/provider-views.ts'
import { readSettings } from '../store/settings.ts'
import type { Backend } from './backend.ts'
import { withDiskFault } from './views/run.ts'
import { allSummaries } from './views/summary.ts'

const BATCH_MS = 40

/** Turns writes, whichever process made them, into numbered, batched updates. */
export class Publisher {
  readonly #backend: Backend
  readonly #scripted: boolean
  readonly #listeners = new Set<(update: Update) => void>()
  #revisions: Map<string, number>
  #shared = ''
  #diskFault: string | null = null
  #seq = 0
  #timer: NodeJS.Timeout | undefined

  constructor(backend: Backend, scripted: boolean) {
    this.#backend = backend
    this.#scripted = scripted
    this.#revisions = backend.store.index.revisions()
    backend.store.changes.on('change', () => {
      if (!backend.closing.aborted) this.#timer ??= setTimeout(() => this.#publish(), BATCH_MS)
    })
    backend.closing.addEventListener('abort', () => clearTimeout(this.#timer))
  }

  subscribe(listener: (update: Update) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  overview(): Overview {
    return this.#listing(allSummaries(this.#backend))
  }

  #listing(runs: RunSummary[]): Overview {
    const { store, driver } = this.#backend
    return {
      seq: this.#seq,
      runs: runs.map((run) => withDiskFault(run, driver.diskFault)),
      providers: providerViews(store),
      settings: readSettings(store),
      scripted: this.#scripted,
    }
  }

  #publish(): void {
    this.#timer = undefined
    const { store, driver } = this.#backend
    const revisions = store.index.revisions()
    const changed = new Set(
      revisions.keys().filter((id) => revisions.get(id) !== this.#revisions.get(id)),
    )
    for (const id of driver.diskFault === this.#diskFault
      ? []
      : store.index.due(this.#backend.store.now()))
      changed.add(id)
    const removed = [...this.#revisions.keys()].filter((id) => !revisions.has(id))
    const listing = this.#listing([...changed].flatMap((id) => store.index.get(id) ?? []))
    const shared = JSON.stringify([listing.providers, listing.settings])
    if (changed.size + removed.length === 0 && shared === this.#shared) return

    this.#revisions = revisions
    this.#shared = shared
    this.#diskFault = driver.diskFault
    const update = { ...listing, seq: ++this.#seq, removed }
    for (const listener of this.#listeners) listener(update)
  }
}
