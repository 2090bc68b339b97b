import { watch, type FSWatcher } from 'node:fs'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'

/**
 * A talkative job would cost a round of system calls for every line, so in the long run a loop goes
 * round once in this time. A short burst, such as the lines that say who pays, is read at once.
 */
const ROUND_MS = 100
const BURST_ROUNDS = 20

export interface Wakeups {
  /** Resolves at the next change or tick, or at once if one came since the last call. */
  next(): Promise<void>
  wake: () => void
  close(): void
}

/** Wakes a loop when one of the paths changes, and on a tick for what no file announces. */
export function createWakeups(paths: readonly string[], tickMs: number): Wakeups {
  // Not `Promise.withResolvers`, so that a keeper runs on every Node that package.json allows.
  let resolvePending: () => void
  const nextWake = (): Promise<void> => new Promise((resolve) => (resolvePending = resolve))
  let pending = nextWake()
  let paidUntil = 0
  let isClosed = false
  const wake = (): void => resolvePending()
  const timer = setInterval(wake, tickMs)
  let unwatch = watchPaths(paths, wake)
  return {
    wake,
    async next() {
      await pending
      const now = performance.now()
      paidUntil = Math.max(paidUntil, now) + ROUND_MS
      const early = paidUntil - now - BURST_ROUNDS * ROUND_MS
      if (early > 0) {
        // A watcher would still wake this process for every line.
        unwatch()
        await sleep(early)
        if (!isClosed) unwatch = watchPaths(paths, wake)
      } else {
        // Going round inside the watcher's callback would hold the event loop for a whole burst.
        await nextTurn()
      }
      pending = nextWake()
    },
    close() {
      isClosed = true
      clearInterval(timer)
      unwatch()
    },
  }
}

function watchPaths(paths: readonly string[], wake: () => void): () => void {
  const watchers = paths.flatMap((path): FSWatcher[] => {
    try {
      return [watch(path, wake).on('error', wake)]
    } catch {
      // The system's watches can run out. The tick then does the same work, only later.
      return []
    }
  })
  return () => {
    for (const watcher of watchers) watcher.close()
  }
}
