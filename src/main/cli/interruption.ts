import { constants } from 'node:os'

const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
type Signal = (typeof signals)[number]

/** Turns the first Ctrl-C or its like into an abort, so that a command can stop cleanly. */
export class Interruption {
  readonly #controller = new AbortController()
  readonly signal = this.#controller.signal
  #received: Signal | undefined

  constructor() {
    for (const name of signals) {
      process.on(name, () => {
        if (name === 'SIGINT' && this.#received !== undefined) process.exit(this.exitCode)
        this.#received ??= name
        this.#controller.abort()
      })
    }
  }

  /** As a shell would report it. */
  get exitCode(): number {
    return 128 + constants.signals[this.#received ?? 'SIGINT']
  }

  /** Ctrl-C means stop. A terminal that closed or a connection that dropped does not. */
  get agents(): 'leave' | 'stop' {
    return this.#received === undefined || this.#received === 'SIGHUP' ? 'leave' : 'stop'
  }
}
