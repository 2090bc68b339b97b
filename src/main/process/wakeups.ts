import { watch, type FSWatcher } from 'node:fs'

export interface Wakeups {
  /** Resolves at the next change or tick, or at once if one came since the last call. */
  next(): Promise<void>
  wake: () => void
  close(): void
}

/** Wakes a loop when one of the paths changes, and on a tick for what no file announces. */
export function createWakeups(paths: readonly string[], tickMs: number): Wakeups {
  let pending = Promise.withResolvers<void>()
  const wake = (): void => pending.resolve()
  const timer = setInterval(wake, tickMs)
  const watchers = paths.flatMap((path): FSWatcher[] => {
    try {
      return [watch(path, wake).on('error', wake)]
    } catch {
      // The system's watches can run out. The tick then does the same work, only later.
      return []
    }
  })
  return {
    wake,
    async next() {
      await pending.promise
      pending = Promise.withResolvers()
    },
    close() {
      clearInterval(timer)
      for (const watcher of watchers) watcher.close()
    },
  }
}
