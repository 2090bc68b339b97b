import { z } from 'zod'
import { forgeStateSchema } from '../../../shared/views/pull-request.ts'

const followingSchema = z.object({
  /** A round is one batch of tasks, with its push. */
  round: z.int(),
  rounds: z.int(),
  /** It ends when what the first look found has been pushed. */
  once: z.boolean(),
  nextAt: z.number(),
  /** Looks in a row that found nothing new. Each makes the next wait longer. */
  quietLooks: z.int(),
  /** Tasks were at work at the last look, so the next is due as soon as they have ended. */
  awaitsTasks: z.boolean(),
})
export type Following = z.infer<typeof followingSchema>

/** A run's pull request. It has the run's id. */
export const pullRequestRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  url: z.string(),
  /** The last commit of the run's branch that the remote is known to have had. */
  pushed: z.string(),
  seen: forgeStateSchema.extend({ at: z.number() }).nullable().default(null),
  /** Threads that the conductor has chosen, each with the last comment that they were shown. */
  chosen: z.array(z.object({ thread: z.string(), upTo: z.string() })).default([]),
  /** The rows of the tasks whose threads have had their reply. */
  replied: z.array(z.string()).default([]),
  following: followingSchema.nullable().default(null),
  note: z.string().nullable().default(null),
  failed: z.boolean().default(false),
})
export type PullRequestRow = z.infer<typeof pullRequestRowSchema>
