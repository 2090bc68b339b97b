import { once } from 'node:events'
import type { Control } from '../process/control.ts'
import { stop } from '../process/supervisor.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'

// A command only writes a row. Whatever is at work watches the rows, and stops itself.

export const runIsHalted = (run: RunRow): boolean =>
  run.paused || run.cancelled || run.replan !== null

export async function until(
  store: Store,
  condition: () => boolean,
  signal: AbortSignal,
): Promise<void> {
  while (!condition()) await once(store.changes, 'change', { signal })
}

/** Waits for the job in `dir`, and ends its processes if `condition` comes true first. */
export async function stopWhen<Result>(
  store: Store,
  dir: string,
  condition: () => boolean,
  job: Promise<Result>,
): Promise<Result> {
  const over = new AbortController()
  const stopping = until(store, condition, over.signal).then(() => stop(dir))
  try {
    return await Promise.race([job, stopping.then(() => job)])
  } finally {
    over.abort()
  }
}

/** For work that is not under a keeper: its signal aborts when the app closes or a person halts it. */
export async function whileWanted<Result>(
  store: Store,
  { signal, halted }: Control,
  ifHalted: Result,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController()
  const end = (): void => over.abort()
  until(store, halted, over.signal).then(end, end)
  try {
    return await work(AbortSignal.any([signal, over.signal]))
  } catch (error) {
    if (over.signal.aborted && !signal.aborted) return ifHalted
    throw error
  } finally {
    end()
  }
}
