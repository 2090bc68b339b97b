import { randomBytes } from 'node:crypto'

/** Sorts by time, is safe in a path or a git ref, and has 64 random bits against collisions. */
export function makeRunId(prefix: string, now: number = Date.now()): string {
  const stamp = new Date(now).toISOString().replace(/\D/g, '').slice(0, 14)
  return `${prefix.replace(/[^\p{L}\p{N}]+/gu, '-')}-${stamp}-${randomBytes(8).toString('hex')}`
}
