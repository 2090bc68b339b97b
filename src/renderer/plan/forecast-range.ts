import { formatDuration } from '../format/time.ts'

/** "20 min to 35 min", or one figure where both ends round to it. */
export function formatRange({ low, high }: { low: number; high: number }): string {
  return [...new Set([low, high].map(formatDuration))].join(' to ')
}
