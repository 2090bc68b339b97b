import type { RunView } from '../../shared/views/run.ts'

const SECOND = 1000
const MINUTE = 60 * SECOND
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
]

/** The stretch of time that the timeline shows, in epoch milliseconds. */
export interface Scale {
  start: number
  end: number
}

/**
 * From the first work to the last that is expected. A run that waits for a person or has ended
 * stands still at its last event, so that a night's wait does not squeeze the work out of sight.
 */
export function scaleOf(
  run: Pick<RunView, 'tasks' | 'settled'>,
  clock: number,
): { scale: Scale; now: number } {
  let first = Infinity
  let last = -Infinity
  let expected = -Infinity
  for (const { spans, forecast } of run.tasks) {
    for (const span of spans) {
      first = Math.min(first, span.start)
      last = Math.max(last, span.end ?? span.start)
    }
    if (forecast && !run.settled) expected = Math.max(expected, forecast.end)
  }
  const open = run.tasks.some(({ spans }) => spans.some((span) => span.end === null))
  const now = run.settled && !open && last > -Infinity ? last : Math.max(clock, last)
  const start = Math.min(first, now)
  // The margin keeps the now line off the edge when there is no forecast.
  const length = Math.max(Math.max(now, expected) - start, 5 * SECOND) * 1.04
  return { scale: { start, end: start + length }, now }
}

/** How far along the scale a time is, from 0 to 100. */
export function percentAt({ start, end }: Scale, time: number): number {
  return Math.min(100, Math.max(0, (100 * (time - start)) / (end - start)))
}

export interface Tick {
  at: number
  label: string
}

/** At most `room` round times of the local clock, labelled as finely as their spacing needs. */
export function ticksOf({ start, end }: Scale, room: number): Tick[] {
  const least = (end - start) / Math.max(1, room)
  const step = STEPS.find((size) => size >= least) ?? Math.ceil(least / DAY) * DAY
  const zone = new Date(start).getTimezoneOffset() * MINUTE
  const format = new Intl.DateTimeFormat(
    undefined,
    step >= DAY
      ? { month: 'short', day: 'numeric' }
      : {
          weekday: end - start > DAY ? 'short' : undefined,
          hour: '2-digit',
          minute: '2-digit',
          second: step < MINUTE ? '2-digit' : undefined,
          hourCycle: 'h23',
        },
  )
  const ticks: Tick[] = []
  for (let at = Math.ceil((start - zone) / step) * step + zone; at < end; at += step) {
    ticks.push({ at, label: format.format(at) })
  }
  return ticks
}
