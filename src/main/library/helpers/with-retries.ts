import { sleepUntil, systemClock, type WaitClock } from './clock.ts'

export interface RetryOptions {
  /** In all, the first included. 3 by default. */
  attempts?: number
  /** Before the second attempt, and doubled after each. 500 by default. */
  delayMs?: number
  /** Whether an error is worth another attempt. Every one is by default. */
  retryIf?: (error: unknown) => boolean
  signal?: AbortSignal
  clock?: WaitClock
}

/** Runs `work` until it does not throw. When the attempts are used up, its last error is thrown. */
export async function withRetries<Value>(
  work: (attempt: number) => Value | Promise<Value>,
  { attempts = 3, delayMs = 500, retryIf, signal, clock = systemClock }: RetryOptions = {},
): Promise<Value> {
  if (!(attempts >= 1)) throw new RangeError(`attempts must be at least 1, not ${attempts}.`)
  signal?.throwIfAborted()
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(attempt)
    } catch (error) {
      if (attempt >= attempts || retryIf?.(error) === false) throw error
    }
    await sleepUntil(clock.now() + delayMs * 2 ** (attempt - 1), clock, signal)
  }
}
