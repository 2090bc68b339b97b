/** The work in flight for one run, at most one job under each name. */
export class Jobs {
  readonly #running = new Map<string, Promise<void>>()
  readonly #broken = new Set<string>()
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

  /** The work begins after the caller's transaction has ended. A job that threw waits for `forgive`. */
  start(name: string, work: (signal: AbortSignal) => Promise<unknown>): void {
    const { signal } = this.#closing
    if (this.has(name) || this.#broken.has(name) || signal.aborted) return
    const end = (error?: unknown): void => {
      this.#running.delete(name)
      if (error !== undefined) this.#broken.add(name)
      if (!signal.aborted) this.#onEnd(error)
    }
    const job = Promise.resolve().then(() => (signal.aborted ? undefined : work(signal)))
    this.#running.set(
      name,
      job.then(() => end(), end),
    )
  }

  forgive(): void {
    this.#broken.clear()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.all(this.#running.values())
  }
}
