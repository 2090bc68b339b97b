import { z } from 'zod'

export const verdictSchema = z.enum(['met', 'unmet', 'unverified'])

/** A line that was found in the tree that was judged. `quote` finds it again once it has moved. */
export const placeSchema = z.object({ path: z.string(), line: z.int(), quote: z.string() })
export type Place = z.infer<typeof placeSchema>

export const criterionSchema = z.object({
  text: z.string(),
  verdict: verdictSchema,
  note: z.string(),
  places: z.array(placeSchema),
})

export const defectSchema = z.object({ path: z.string(), line: z.int(), text: z.string() })

/** A change to what judges the task. It lands only if the reviewer or a person finds it called for. */
export const doubtSchema = z.object({ path: z.string(), text: z.string() })
export type Doubt = z.infer<typeof doubtSchema>

/** What shows that a task did what it was asked to. */
export const evidenceSchema = z.object({
  /** proven: its tests fail on the base's code and pass on its own. unproven: they pass on both. */
  tests: z.enum(['proven', 'unproven', 'none']),
  /** A sentence that says why. */
  testsReason: z.string(),
  testFiles: z.array(z.string()),
  /** The agent that reviewed the work as it stands. Null if none has. */
  reviewer: z.string().nullable(),
  /** Why a review that was asked for gave no answer. */
  reviewFailure: z.string().nullable(),
  /** All `unverified` until it is reviewed. */
  criteria: z.array(criterionSchema),
  defects: z.array(defectSchema),
  /** `justified` holds the reviewer's reason, where it found that the task calls for the change. */
  doubts: z.array(doubtSchema.extend({ justified: z.string().nullable() })),
  /** What a person accepted by hand, in sentences. */
  accepted: z.array(z.string()),
  /** Files that the plan declared, and the task never touched. */
  untouched: z.array(z.string()),
})
export type Evidence = z.infer<typeof evidenceSchema>
