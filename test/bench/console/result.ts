export interface Result {
  measure: string
  value: string
  target: string
  /** Left out for a figure that only gives context. */
  met?: boolean
}

export function percentile(values: number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured.')
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]
}

export function under(measure: string, ms: number, limit: number): Result {
  return { measure, value: `${Math.round(ms)} ms`, target: `under ${limit} ms`, met: ms < limit }
}
