import { onTestFinished, vi } from 'vitest'
import type { Turn } from '../../src/main/scripted/scenario.ts'
import type { RunView } from '../../src/shared/views/run.ts'

export const MINUTE = 60_000
export const HOUR = 60 * MINUTE

/** Ends a turn with a limit that resets in an hour. Unless it is `lasting`, the next call gets through. */
export const limit = (more: { lasting?: boolean } = {}): Turn['end'] => ({
  limit: { resetsIn: 3600, ...more },
})

/** The wall clock jumps and no timer fires for it, as when the machine has slept. */
export function jumpClock(ms: number) {
  const before = Date.now() - performance.now()
  const clock = vi
    .spyOn(Date, 'now')
    .mockImplementation(() => Math.round(before + ms + performance.now()))
  onTestFinished(() => clock.mockRestore())
}

export const isLimited = ({ status }: RunView) => status === 'limited'

export const buttons = ({ notices }: RunView) =>
  notices.flatMap(({ actions }) => actions.map(({ label }) => label))
