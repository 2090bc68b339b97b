const MINUTE = 60_000
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR

/** "19 s", "47 min", "1 h 5 min", "4 d 20 h". */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.round(ms / MINUTE)
  if (minutes < 60) return `${minutes} min`
  if (minutes < 24 * 60) return twoUnits(minutes, 60, 'h', 'min')
  return twoUnits(Math.round(ms / HOUR), 24, 'd', 'h')
}

function twoUnits(amount: number, per: number, large: string, small: string): string {
  const whole = `${Math.floor(amount / per)} ${large}`
  return amount % per ? `${whole} ${amount % per} ${small}` : whole
}

/** "15:00", or "15:00:20", in the machine's zone. */
export function formatClock(at: number, { seconds = false } = {}): string {
  return new Date(at).toTimeString().slice(0, seconds ? 8 : 5)
}

function daysBetween(at: number, now: number): number {
  // Rounded, because a day on which the clocks change is not 24 hours long.
  return Math.round((new Date(at).setHours(0, 0, 0, 0) - new Date(now).setHours(0, 0, 0, 0)) / DAY)
}

/** "today", "yesterday", "tomorrow", "Mon" within a week, then "3 Aug" and "3 Aug 2025". */
export function formatDay(at: number, now: number): string {
  const days = daysBetween(at, now)
  const near = ['yesterday', 'today', 'tomorrow'][days + 1]
  if (near) return near
  const [weekday, month, day, year] = new Date(at).toDateString().split(' ')
  if (Math.abs(days) < 7) return `${weekday}`
  const date = `${Number(day)} ${month}`
  return Number(year) === new Date(now).getFullYear() ? date : `${date} ${year}`
}

/** "15:00" today, and "Mon 15:00" on another day. */
export function formatMoment(at: number, now: number): string {
  return daysBetween(at, now) === 0 ? formatClock(at) : `${formatDay(at, now)} ${formatClock(at)}`
}

/** "at 15:00, in 22 min". */
export function formatUntil(until: number, now: number): string {
  if (until <= now) return 'any moment now'
  const days = daysBetween(until, now)
  const day = days === 0 ? '' : `${days > 1 ? 'on ' : ''}${formatDay(until, now)} `
  return `${day}at ${formatClock(until)}, in ${formatDuration(until - now)}`
}

/** "just now", "5 min ago". */
export function formatAge(at: number, now: number): string {
  return now - at < MINUTE ? 'just now' : `${formatDuration(now - at)} ago`
}
