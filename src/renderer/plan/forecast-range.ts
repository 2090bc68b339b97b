import { formatDuration } from '../format/time.ts'

/** "20 to 35 min", or one figure where both ends round to it. */
export function formatRange({ low, high }: { low: number; high: number }): string {
  return [...new Set([low, high].map(formatDuration))]
    .join(' to ')
    .replace(/^(\d+) (\w+) to (\d+) \2$/, '$1 to $3 $2')
}
