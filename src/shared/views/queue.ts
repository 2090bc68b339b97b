import { z } from 'zod'
import type { PreflightFinding } from './repository.ts'

/** What a run waits for before its first task starts. */
export const queuePlaceSchema = z.object({
  /** The run that must be done first. Its title outlives it. */
  after: z.object({ id: z.string(), title: z.string() }).nullable(),
  at: z.number().nullable(),
})
export type QueuePlace = z.infer<typeof queuePlaceSchema>

export const queuedSchema = queuePlaceSchema.extend({
  /** Among runs that could start together, the lower gets agents first. */
  rank: z.number(),
  /** `review`: its plan is not approved yet. `held`: it, or a run before it, needs a person. */
  outlook: z.enum(['starts', 'review', 'held']),
})
export type Queued = z.infer<typeof queuedSchema>

/** Of what is found about a repository, the one `ok` names the base commit, which a queued run does not know yet. */
export const whileQueued = (findings: PreflightFinding[]): PreflightFinding[] =>
  findings.filter(({ level }) => level !== 'ok')

export { queuesOf } from './queue-order.ts'

/** "Tue 29 Dec at 18:00" on this machine's clock. It names the day, since it is stored and read later. */
export function instantInWords(at: number, now: number): string {
  const date = new Date(at)
  const [weekday, month, day, year] = date.toDateString().split(' ')
  const ofYear = date.getFullYear() === new Date(now).getFullYear() ? '' : ` ${year}`
  return `${weekday} ${Number(day)} ${month}${ofYear} at ${date.toTimeString().slice(0, 5)}`
}

/** "after “Add a cart”, not before Tue 29 Dec at 18:00". */
export function placeInWords({ after, at }: QueuePlace, now: number): string {
  const instant = at === null ? null : instantInWords(at, now)
  if (!after) return instant ? `on ${instant}` : 'once it is approved'
  return `after “${after.title}”${instant ? `, not before ${instant}` : ''}`
}

/** A queued run's line in the queue. Until its plan is approved, its headline is about that. */
export const startInWords = (
  { queued, headline }: { queued: Queued | null; headline: string },
  now: number,
): string =>
  queued?.outlook === 'review' ? `${headline} · starts ${placeInWords(queued, now)}` : headline
