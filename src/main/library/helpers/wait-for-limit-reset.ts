import { sleepUntil, systemClock, type WaitClock } from './clock.ts'

const FIRST_BACKOFF_MS = 30_000
const LONGEST_BACKOFF_MS = 30 * 60_000
/** Enough for a weekly limit. */
const MAX_WAIT_MS = 8 * 24 * 60 * 60_000

export interface Limit {
  /** Epoch milliseconds, or null when the reset is not known. */
  until: number | null
}

export interface LimitWaitOptions {
  /** Gives null once the limit has lifted, or else the limit as it now stands. */
  probe: () => Promise<Limit | null>
  /** When the limit was met. Now by default. */
  since?: number
  /** Counted from `since`. Eight days by default. */
  maxWaitMs?: number
  /** Told the instant of each coming probe. */
  onWait?: (probeAt: number) => void
  signal?: AbortSignal
  clock?: WaitClock
}

/**
 * Probes at the stated reset, and with back-off if none is stated or it turns out wrong.
 * Resolves true when the limit has lifted, and false as soon as it cannot within `maxWaitMs`.
 */
export async function waitForLimitReset(limit: Limit, options: LimitWaitOptions): Promise<boolean> {
  const {
    probe,
    onWait,
    signal,
    clock = systemClock,
    since = clock.now(),
    maxWaitMs = MAX_WAIT_MS,
  } = options
  let backoff = FIRST_BACKOFF_MS
  let metAt = since
  for (let current: Limit | null = limit; current; current = await probe(), metAt = clock.now()) {
    let probeAt = current.until ?? 0
    if (probeAt <= metAt) {
      probeAt = metAt + backoff
      backoff = Math.min(2 * backoff, LONGEST_BACKOFF_MS)
    }
    if (probeAt > since + maxWaitMs) return false
    onWait?.(probeAt)
    await sleepUntil(probeAt, clock, signal)
  }
  return true
}
