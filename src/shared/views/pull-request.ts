import { z } from 'zod'
import { count } from '../wording.ts'

// All text here is from the forge, where strangers can write.

const forgeCheckSchema = z.object({
  name: z.string(),
  result: z.enum(['running', 'passed', 'failed', 'held', 'cancelled', 'skipped']),
  url: z.string().nullable(),
  /** Only a job of GitHub Actions has a log to read. */
  jobId: z.number().nullable(),
  summary: z.string(),
})
export type ForgeCheck = z.infer<typeof forgeCheckSchema>

const forgeThreadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string(),
  line: z.int().nullable(),
  comments: z.array(
    z.object({ url: z.string(), author: z.string(), canPush: z.boolean(), text: z.string() }),
  ),
})
export type ForgeThread = z.infer<typeof forgeThreadSchema>

export const forgeStateSchema = z.object({
  state: z.enum(['open', 'merged', 'closed']),
  /** The commit that the checks are of. */
  head: z.string(),
  /** The commit that its merge put on the base. */
  mergedAs: z.string().nullable().default(null),
  base: z.object({ branch: z.string(), repository: z.string() }),
  conflicts: z.boolean(),
  checks: z.array(forgeCheckSchema),
  threads: z.array(forgeThreadSchema),
})
export type ForgeState = z.infer<typeof forgeStateSchema>

export const ROUNDS = { usual: 5, most: 50 }

export const pullRequestViewSchema = z.object({
  url: z.string(),
  state: forgeStateSchema.shape.state,
  /** Null until GitHub has been asked. */
  readAt: z.number().nullable(),
  conflicts: z.boolean(),
  checks: z.array(
    forgeCheckSchema
      .pick({ name: true, result: true, url: true })
      .extend({ taskId: z.string().nullable() }),
  ),
  /** Those that are not resolved. */
  threads: z.array(
    forgeThreadSchema.omit({ isResolved: true }).extend({
      /** `due` becomes a task when the request is followed. `yours` only if the conductor chooses it. */
      standing: z.enum(['due', 'yours', 'taken', 'answered']),
      taskId: z.string().nullable(),
    }),
  ),
  following: z.object({ round: z.int(), rounds: z.int(), nextAt: z.number() }).nullable(),
  /** Why following waits, or why it has ended. */
  note: z.string().nullable(),
  /** The last look did not get through. */
  failed: z.boolean(),
})
export type PullRequestView = z.infer<typeof pullRequestViewSchema>

export const THREAD_STANDINGS: Record<PullRequestView['threads'][number]['standing'], string> = {
  due: 'Becomes a task',
  yours: 'Yours to choose',
  taken: 'Has a task',
  answered: 'Answered',
}

/** "Pull request open · 2 checks failing · 1 open thread" */
export const pullRequestInBrief = (view: PullRequestView): string =>
  [`Pull request ${view.state}`, ...signsOf(view)].join(' · ')

export function signsOf({ state, conflicts, checks, threads }: PullRequestView): string[] {
  if (state !== 'open') return []
  const having = (result: ForgeCheck['result']): number =>
    checks.filter((check) => check.result === result).length
  const ofChecks =
    (having('failed') > 0 && `${count(having('failed'), 'check')} failing`) ||
    (having('running') > 0 && 'checks running') ||
    (having('cancelled') > 0 && `${count(having('cancelled'), 'check')} cancelled`) ||
    (having('passed') > 0 && having('held') === 0 && 'checks pass')
  const ofHeld = having('held') > 0 && `${count(having('held'), 'check')} waiting for a person`
  const ofThreads = threads.length > 0 && count(threads.length, 'open thread')
  return [conflicts && 'conflicts', ofChecks, ofHeld, ofThreads].filter((sign) => sign !== false)
}
