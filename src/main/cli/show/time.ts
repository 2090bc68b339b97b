/** "45 s", "12 min", "3 h 5 min", "2 d". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  const minutes = Math.round(seconds / 60)
  if (seconds < 90) return `${seconds} s`
  if (minutes < 60) return `${minutes} min`
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
  return `${Math.floor(minutes / (24 * 60))} d`
}

// Swedish dates read 2026-08-03 15:00:00, in the local zone.
export const timestamp = (at: number): string => new Date(at).toLocaleString('sv-SE')

/** "at 15:00, in 22 min", with the date if that is not today's. */
export function countdown(until: number, now: number): string {
  const [day, time = ''] = timestamp(until).split(' ')
  const date = timestamp(now).startsWith(`${day} `) ? '' : `on ${day} `
  return `${date}at ${time.slice(0, 5)}, in ${duration(until - now)}`
}

/** "15:00", with the date if that is not today's. */
export function moment(at: number, now: number): string {
  const [day, time = ''] = timestamp(at).split(' ')
  return `${timestamp(now).startsWith(`${day} `) ? '' : `${day} `}${time.slice(0, 5)}`
}
