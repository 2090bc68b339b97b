import { setTimeout } from 'node:timers/promises'

export interface WaitClock {
  /** The wall clock, in epoch milliseconds. */
  now(): number
  sleep(ms: number, signal?: AbortSignal): Promise<void>
}

export const systemClock: WaitClock = {
  now: () => Date.now(),
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
}

/** Timers stand still while the machine sleeps, and overflow after 24 days. */
const TICK_MS = 15_000

export async function sleepUntil(
  instant: number,
  clock: WaitClock,
  signal?: AbortSignal,
): Promise<void> {
  while (clock.now() < instant) {
    signal?.throwIfAborted()
    await clock.sleep(Math.min(instant - clock.now(), TICK_MS), signal)
  }
  signal?.throwIfAborted()
}
