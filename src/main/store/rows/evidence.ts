import { z } from 'zod'
import { criterionSchema, defectSchema, doubtSchema } from '../../../shared/views/evidence.ts'
import { commandFailureSchema } from './run.ts'

/** What running tests showed of one tree, with no model. */
export const trialSchema = z.object({
  tree: z.string(),
  /** failing: the task's own tests fail on its own code. */
  tests: z.enum(['proven', 'unproven', 'none', 'failing']),
  /** A sentence. */
  reason: z.string(),
  files: z.array(z.string()),
  failure: commandFailureSchema.optional(),
  doubts: z.array(doubtSchema),
})
export type Trial = z.infer<typeof trialSchema>

const ofTree = { tree: z.string() }

/** A reviewer's answer, after its citations were checked. */
export const reviewedSchema = z.object({
  ...ofTree,
  is: z.literal('answered'),
  agent: z.string(),
  criteria: z.array(criterionSchema),
  changedTests: z.array(z.object({ path: z.string(), justified: z.boolean(), note: z.string() })),
  defects: z.array(defectSchema),
})
export type Reviewed = z.infer<typeof reviewedSchema>

export const reviewSchema = z.discriminatedUnion('is', [
  /** `earlier` is the last answer about another tree of this task. */
  z.object({ ...ofTree, is: z.literal('wanted'), earlier: reviewedSchema.nullable() }),
  z.object({
    ...ofTree,
    is: z.literal('failed'),
    message: z.string(),
    earlier: reviewedSchema.nullable().default(null),
  }),
  reviewedSchema,
])

/** The gate sent the task back to its agent about this. `visit` tells a replay from a second time. */
export const toldSchema = z.object({
  about: z.enum(['unproven', 'failing', 'review', 'hazard']),
  /** The tree that was judged, or the paths at fault. */
  subjects: z.array(z.string()),
  visit: z.string(),
})
export type Told = z.infer<typeof toldSchema>
