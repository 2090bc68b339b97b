const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE
/** A bare time this little behind the clock has just passed, and does not mean tomorrow. */
const JUST_PASSED = 30 * MINUTE

const PHRASE =
  /\b(?:resets(?: at| on)?|try again(?: at)?) ([^·\n]+?)(?: \(([^)]+)\))?\.?\s*(?:$|·|\. )/im

export interface ResetContext {
  now: number
  /** The zone of the CLI's process, for a time that names none. This process's by default. */
  zone?: string
  /** Claude's bare time is the next such time. Codex's is today's, with its seconds cut off. */
  bareTime: 'next' | 'today'
}

/** The instant in a CLI's own limit message, or null unless its whole time phrase is understood. */
export async function parseResetTime(
  message: string,
  context: ResetContext,
): Promise<number | null> {
  const { now, bareTime } = context
  const [, phrase, zone = context.zone] = PHRASE.exec(message.replace(/[\u00a0\u202f]/g, ' ')) ?? []
  const offsetAt = zoneOffsets(zone)
  if (!phrase || !offsetAt) return null

  // chrono knows no named zones, so it works on the wall clock as if that were UTC.
  const wallNow = now + offsetAt(now)
  // Loaded here because it is large, and most calls never meet a limit.
  const { casual } = await import('chrono-node/en')
  const [parsed] = casual.parse(phrase, { instant: new Date(wallNow), timezone: 0 })
  if (parsed?.text !== phrase || parsed.end) return null
  const { start } = parsed
  const wall = start.date().getTime()
  if (/^in /i.test(phrase)) return now + (wall - wallNow)
  if (!start.isCertain('hour')) return null
  if (start.isCertain('timezoneOffset')) return wall

  const instantOf = (time: number): number => time - offsetAt(time - offsetAt(time))
  if (start.isCertain('day')) return instantOf(wall)
  if (start.isCertain('weekday')) return instantOf(wall < wallNow - DAY ? wall + 7 * DAY : wall)
  if (bareTime === 'today') return instantOf(wall) + MINUTE
  return instantOf([wall - DAY, wall].find((time) => time >= wallNow - JUST_PASSED) ?? wall + DAY)
}

function zoneOffsets(timeZone: string | undefined): ((instant: number) => number) | null {
  let format: Intl.DateTimeFormat
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  } catch {
    return null
  }
  return (instant) => {
    const [, sign, hours = 0, minutes = 0] =
      /GMT([+-])(\d+):(\d+)/.exec(format.format(instant)) ?? []
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE
  }
}
