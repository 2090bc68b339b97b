import type { Formats } from '../../shared/forecast/words.ts'
import { formatDuration, formatMoment } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'

export const formatsAt = (now: number): Formats => ({
  moment: (at) => formatMoment(at, now),
  tokens: formatTokens,
})

/** "20 to 35 min", or one figure where both ends round to it. */
export function formatRange({ low, high }: { low: number; high: number }): string {
  return [...new Set([low, high].map(formatDuration))]
    .join(' to ')
    .replace(/^(\d+) (\w+) to (\d+) \2$/, '$1 to $3 $2')
}
