import { z } from 'zod'
import { outlookSchema } from '../../../shared/views/outlook.ts'

/** An outlook, with what tells cheaply whether it still holds. */
export const outlookRowSchema = outlookSchema.extend({
  /** The run's head when it was found. */
  head: z.string(),
  /** Stands for all that it was found from, but the target's tip. */
  key: z.string(),
  tip: z.string().nullable(),
  /** A later tip of the target, up to which no commit has matched the clues. */
  skimmed: z.string().nullable(),
  /** A new commit of the target can change the state only if it matches one of these. */
  clues: z.object({
    /** In its id, its parents or its message. */
    words: z.array(z.string()),
    path: z.string().nullable(),
    sums: z.array(z.string()),
  }),
})
export type OutlookRow = z.infer<typeof outlookRowSchema>

/** A merge or squash that Downbeat made of `head`. It counts only while the target has `commit`. */
export const deliveredSchema = z.object({
  commit: z.string(),
  head: z.string(),
  /** The branch that it was made on. */
  into: z.string().optional(),
})

/** What comparing a run with a branch needs of it. Runs that are built on it keep this when it is deleted. */
export const strandSchema = z.object({
  id: z.string(),
  title: z.string(),
  branch: z.string(),
  base: z.string().nullable(),
  builtOn: z.string().nullable(),
  /** Its commits begin after the last commit that all of these share. */
  starts: z.array(z.string()),
  head: z.string(),
  delivered: z.array(deliveredSchema),
})
export type StoredStrand = z.infer<typeof strandSchema>
