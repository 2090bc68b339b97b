import { z } from 'zod'
import { placeSchema, verdictSchema } from './evidence.ts'

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/)

export const diffScopeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run') }),
  z.object({ kind: z.literal('wave'), wave: z.int() }),
  /** Of a task that has not landed, its work so far. */
  z.object({ kind: z.literal('task'), taskId: z.string() }),
  z.object({ kind: z.literal('commit'), commit: objectId }),
  /** From another run's branch to this one's. */
  z.object({ kind: z.literal('against'), runId: z.string() }),
])
export type DiffScope = z.infer<typeof diffScopeSchema>

/** The run's branch as git has it now. */
export const branchViewSchema = z.object({
  tip: objectId,
  /** False while the tip is one that Downbeat has not checked. */
  judged: z.boolean(),
  /** Those that no task made, oldest first. */
  commits: z.array(z.object({ commit: objectId, subject: z.string(), author: z.string() })),
})
export type BranchView = z.infer<typeof branchViewSchema>

/** How much of a file's patch is read. `wholeFile` brings every unchanged line too. */
export const patchExtentSchema = z.object({ pages: z.int().min(1), wholeFile: z.boolean() })
export type PatchExtent = z.infer<typeof patchExtentSchema>
export const FIRST_PAGE: PatchExtent = { pages: 1, wholeFile: false }

const sideSchema = z.enum(['old', 'new'])

export const diffSearchSchema = z.object({
  matches: z.array(
    z.object({ path: z.string(), side: sideSchema, line: z.int(), text: z.string() }),
  ),
  /** The search stopped before the end of the diff. */
  more: z.boolean(),
})
export type DiffSearch = z.infer<typeof diffSearchSchema>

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
  /** Git's, before and after. */
  modes: z.array(z.string()),
  binary: z.boolean(),
  generated: z.boolean(),
  added: z.int(),
  removed: z.int(),
  taskIds: z.array(z.string()),
  /** The commits that changed it and that no task made. */
  commits: z.array(objectId),
  /** What its lines do not show, such as "file → symlink" or "CRLF → LF". */
  notes: z.array(z.string()),
})
export type ChangedFile = z.infer<typeof changedFileSchema>

export const commentSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.int(),
  side: sideSchema,
  /** The commit or tree whose line it is, from which git follows it. */
  at: objectId.optional(),
  /** The line as it was, since the branch may move on. */
  quote: z.string(),
  text: z.string().trim().min(1),
  /** The follow-up task that the comment became. */
  taskId: z.string().nullable(),
})
export type LineComment = z.infer<typeof commentSchema>

/** With its line as one diff numbers it. One that is `gone` was changed or removed, and keeps its number. */
export const placedCommentSchema = commentSchema.extend({ gone: z.boolean() })
export type PlacedComment = z.infer<typeof placedCommentSchema>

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
