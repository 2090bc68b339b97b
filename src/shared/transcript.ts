import { z } from 'zod'

export const toolKindSchema = z.enum(['read', 'search', 'edit', 'command', 'web', 'other'])
export type ToolKind = z.infer<typeof toolKindSchema>

const common = {
  /** The byte offset of the event's line and its place in that line. It never changes. */
  key: z.string(),
  /** Epoch milliseconds, where the CLI stamps its lines. */
  at: z.number().optional(),
  /** Set when text was cut for display. The call's output file holds all of it. */
  truncated: z.boolean().optional(),
}

/** What an agent did, in the same words for every CLI. All text is inert: no control characters. */
export const transcriptEventSchema = z.discriminatedUnion('type', [
  z.object({ ...common, type: z.literal('prose'), text: z.string() }),
  z.object({ ...common, type: z.literal('thinking'), text: z.string() }),
  z.object({
    ...common,
    type: z.literal('tool-call'),
    /** Shared with the call's `tool-result`. Unique within one transcript. */
    callId: z.string(),
    kind: toolKindSchema,
    /** The tool's own name, such as `Bash`. */
    name: z.string(),
    /** One line: the command, the path or the pattern. */
    title: z.string(),
    /** What the expanded call shows. For an edit, its lines start with `-` and `+`. */
    input: z.string(),
    /** Lines of an edit. Codex does not report them. */
    added: z.number().optional(),
    removed: z.number().optional(),
  }),
  z.object({
    ...common,
    type: z.literal('tool-result'),
    callId: z.string(),
    ok: z.boolean(),
    output: z.string(),
  }),
  z.object({
    ...common,
    type: z.literal('notice'),
    level: z.enum(['info', 'warning', 'error']),
    text: z.string(),
  }),
])
export type TranscriptEvent = z.infer<typeof transcriptEventSchema>

const cursor = z.number().int().nonnegative()

/** With no cursor, the last events. A window holds whole lines, so it may pass `limit` a little. */
export const transcriptQuerySchema = z.object({
  before: cursor.optional(),
  after: cursor.optional(),
  limit: z.number().int().min(1).max(5000).optional(),
})
export type TranscriptQuery = z.infer<typeof transcriptQuerySchema>

export const transcriptWindowSchema = z.object({
  events: z.array(transcriptEventSchema),
  /** Pass as `before` for earlier events. 0 at the top of the transcript. */
  start: cursor,
  /** Pass as `after` for later events. */
  end: cursor,
  /** Whether the limit, and not the end of the file, ended a window that was read forward. */
  more: z.boolean(),
})
export type TranscriptWindow = z.infer<typeof transcriptWindowSchema>

export const transcriptSearchSchema = z.object({
  /** Reading `after` a match's cursor gives a window that starts with its line. */
  matches: z.array(z.object({ key: z.string(), cursor, excerpt: z.string() })),
  more: z.boolean(),
})
export type TranscriptSearch = z.infer<typeof transcriptSearchSchema>
