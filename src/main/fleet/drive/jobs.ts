/** The work in flight for one run, at most one job under each name. */
export class Jobs {
  readonly #running = new Map<string, Promise<void>>()
  readonly #closing = new AbortController()
  readonly #onEnd: (error?: unknown) => void

  constructor(onEnd: (error?: unknown) => void) {
    this.#onEnd = onEnd
  }

  get size(): number {
    return this.#running.size
  }

  has(name: string): boolean {
    return this.#running.has(name)
  }

  /** The work begins after the caller's transaction has ended. */
  start(name: string, work: (signal: AbortSignal) => Promise<unknown>): void {
    const { signal } = this.#closing
    if (this.has(name) || signal.aborted) return
    const end = (error?: unknown): void => {
      this.#running.delete(name)
      if (!signal.aborted) this.#onEnd(error)
    }
    const job = Promise.resolve(signal).then(work)
    this.#running.set(
      name,
      job.then(() => end(), end),
    )
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.all(this.#running.values())
  }
}
