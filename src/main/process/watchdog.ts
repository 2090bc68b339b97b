import type { Ending, Job } from './job.ts'
import { matchingRules, valueAt } from './line-rules.ts'

/** Ticks come several times a second, so a longer gap than this was sleep. */
const LONGEST_AWAKE_GAP_MS = 2000

export interface Watchdog {
  line(value: unknown): Ending | null
  tick(elapsedMs: number): Ending | null
}

/** Decides from a job's lines and the passing time when it must end. It has no clock of its own. */
export function createWatchdog({ timeoutMs, watch }: Pick<Job, 'timeoutMs' | 'watch'>): Watchdog {
  let awake = 0
  let progressAt: number | null = null
  let final = false
  const tools = new Set<unknown>()
  const background = new Set<unknown>()

  return {
    line(value) {
      const rules = matchingRules(watch?.rules ?? [], value)
      const counts = !final && !rules.some((rule) => rule.effect === 'noise')
      if (counts) progressAt = awake
      for (const rule of rules) {
        if (rule.effect === 'halt') return { reason: 'halted', cause: rule.cause }
        if (rule.effect === 'tool-starts') tools.add(valueAt(value, rule.id))
        if (rule.effect === 'background-starts') background.add(valueAt(value, rule.id))
        if (rule.effect === 'ends') {
          tools.delete(valueAt(value, rule.id))
          if (background.delete(valueAt(value, rule.id))) progressAt = awake
        }
        if (rule.effect === 'final' || rule.effect === 'continues') {
          final = rule.effect === 'final'
          progressAt = awake
          tools.clear()
        }
      }
      return null
    },

    tick(elapsedMs) {
      awake += Math.min(elapsedMs, LONGEST_AWAKE_GAP_MS)
      if (awake >= timeoutMs) return { reason: 'timed-out' }
      if (!watch) return null
      if (progressAt === null) return awake >= watch.startMs ? { reason: 'stalled' } : null
      const silence = awake - progressAt
      if (final) {
        const patience = background.size > 0 ? watch.stallMs : watch.graceMs
        return silence >= patience ? { reason: 'lingered' } : null
      }
      const patience = tools.size > 0 ? watch.toolStallMs : watch.stallMs
      return silence >= patience ? { reason: 'stalled' } : null
    },
  }
}
