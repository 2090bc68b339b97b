import { z } from 'zod'
import { placeSchema, verdictSchema } from './evidence.ts'

export const diffScopeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run') }),
  z.object({ kind: z.literal('wave'), wave: z.int() }),
  /** Of a task that has not landed, its work so far. */
  z.object({ kind: z.literal('task'), taskId: z.string() }),
])
export type DiffScope = z.infer<typeof diffScopeSchema>

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/)

/** Enough to ask for a file's patch. */
export const fileChangeSchema = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  from: objectId,
  to: objectId,
})

export const changedFileSchema = fileChangeSchema.extend({
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** Changes when the file's content does, so that a viewed mark can lapse. */
  fingerprint: z.string(),
  binary: z.boolean(),
  generated: z.boolean(),
  added: z.int(),
  removed: z.int(),
  taskIds: z.array(z.string()),
})
export type ChangedFile = z.infer<typeof changedFileSchema>

export const commentSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.int(),
  side: z.enum(['old', 'new']),
  /** The line as it was, since the branch may move on. */
  quote: z.string(),
  text: z.string().trim().min(1),
  /** The follow-up task that the comment became. */
  taskId: z.string().nullable(),
})
export type LineComment = z.infer<typeof commentSchema>

const citedSchema = placeSchema.omit({ quote: true })
const findingSchema = z.object({
  id: z.string(),
  verdict: verdictSchema,
  note: z.string(),
  places: z.array(citedSchema),
})

/** A model's opinion of how far each requirement is met. */
export const closingAnswerSchema = z.object({ requirements: z.array(findingSchema) })

/** The same, with only the places that exist. 0.1.0 checked none, so its places have no quote. */
export const closingReportSchema = z.object({
  requirements: z.array(
    findingSchema.extend({
      places: z.array(citedSchema.extend({ quote: z.string().default('') })),
    }),
  ),
})
export type ClosingReport = z.infer<typeof closingReportSchema>
