import { z } from 'zod'
import { verdictSchema } from './evidence.ts'

/** What the overview shows of a run. It is kept in the summary, so that no run is opened for it. */
export const digestSchema = z.object({
  tokens: z.number(),
  /** From its start to its end. */
  tookMs: z.number().nullable(),
  /** Why it needs a person, if it does. */
  need: z.string().nullable(),
  /** Null until the run has ended with something landed. */
  work: z
    .object({
      verdict: verdictSchema,
      /** "5 of 7 requirements met, 2 unverified". */
      headline: z.string(),
      /** `delivered`: merged, or in a pull request. */
      state: z.enum(['open', 'delivering', 'delivered']),
      target: z.string().nullable(),
    })
    .nullable(),
  /** How the notify command last failed for this run, unless it has worked since. */
  notifyFailure: z.object({ command: z.string(), text: z.string() }).nullable(),
})
export type Digest = z.infer<typeof digestSchema>
