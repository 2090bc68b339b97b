import { z } from 'zod'
import { evidenceSchema, verdictSchema } from './evidence.ts'

export type Verdict = z.infer<typeof verdictSchema>

/** A line to read, or with no line a whole file. */
const spotSchema = z.object({
  path: z.string(),
  line: z.int().nullable(),
  quote: z.string(),
  isTest: z.boolean(),
  /** The commit or tree that was cited, until the line has been followed from it. */
  at: z.string().optional(),
  /** outside: in a file that the run did not change. gone: later work rewrote the line. */
  where: z.enum(['diff', 'outside', 'gone']),
})
export type Spot = z.infer<typeof spotSchema>

const concernKindSchema = z.enum([
  'unmet',
  'defect',
  'not-landed',
  'accepted',
  'unreviewed',
  'changed-test',
  'unverified',
  'refused',
  'undeclared',
  'unproven',
  'untouched',
  'flaky',
])

/** Something that a person should know before merging. */
const concernSchema = z.object({
  kind: concernKindSchema,
  text: z.string(),
  note: z.string(),
  taskId: z.string().nullable(),
  places: z.array(spotSchema),
})
export type Concern = z.infer<typeof concernSchema>

/** The gravest first. */
export const CONCERN_KINDS = concernKindSchema.options

export const CONCERN_LABELS: Record<Concern['kind'], string> = {
  unmet: 'Unmet',
  defect: 'Defect',
  'not-landed': 'Did not land',
  accepted: 'Accepted by hand',
  unreviewed: 'Unreviewed',
  'changed-test': 'Test changed',
  unverified: 'Unverified',
  refused: 'Refused',
  undeclared: 'Undeclared',
  unproven: 'Unproven',
  untouched: 'Untouched',
  flaky: 'Flaky',
}

/** Something asked for is known not to be there. The other kinds are doubts. */
export const isLack = ({ kind }: Concern): boolean =>
  kind === 'unmet' || kind === 'defect' || kind === 'not-landed'

const judgedSchema = z.object({
  text: z.string(),
  verdict: verdictSchema,
  note: z.string(),
  places: z.array(spotSchema),
})
export type Judged = z.infer<typeof judgedSchema>

const tracedTaskSchema = evidenceSchema
  .pick({ tests: true, testsReason: true, reviewer: true })
  .extend({
    id: z.string(),
    title: z.string(),
    /** open: it may still land. lost: it failed, or was skipped, undone or cancelled. */
    state: z.enum(['landed', 'open', 'lost']),
    undone: z.boolean().optional(),
    testFiles: z.array(spotSchema),
    criteria: z.array(judgedSchema),
    /** Those that it landed with, and that no follow-up has mended. */
    defects: z.array(judgedSchema.pick({ text: true, places: true })),
  })
export type TracedTask = z.infer<typeof tracedTaskSchema>

const tracedRequirementSchema = judgedSchema.extend({
  id: z.string(),
  taskIds: z.array(z.string()),
})
export type TracedRequirement = z.infer<typeof tracedRequirementSchema>

/** The report in brief, which every view of a finished run carries. */
export const outcomeSchema = z.object({
  /** `met` only if every requirement is, and no finding of a review is open. */
  verdict: verdictSchema,
  /** "5 of 7 requirements met, 1 unmet, 1 unverified". */
  headline: z.string(),
  closing: z.object({
    /** stale: it was written for an earlier head of the branch. */
    state: z.enum(['none', 'working', 'failed', 'stale', 'current']),
    head: z.string().nullable(),
    text: z.string(),
  }),
  requirements: z.array(
    tracedRequirementSchema.pick({ id: true, text: true, verdict: true, note: true }),
  ),
  /** How many tasks `run.fix` would add now. */
  fixes: z.int(),
})
export type Outcome = z.infer<typeof outcomeSchema>

/** "Read this before merging." */
export const reportViewSchema = outcomeSchema.extend({
  /** A plan that lists none has one, for the spec as a whole. */
  requirements: z.array(tracedRequirementSchema),
  tasks: z.array(tracedTaskSchema),
  concerns: z.array(concernSchema),
  /** What was looked at and what was not, in sentences. */
  basis: z.array(z.object({ holds: z.boolean(), text: z.string() })),
  /** How much of the diff the concerns point at, as a sentence. */
  reading: z.string(),
})
export type ReportView = z.infer<typeof reportViewSchema>

/** Stands in where a plan lists no requirements. */
export const WHOLE_SPEC = { id: 'spec', text: 'The spec as a whole' }

export const nameOf = ({ id, text }: { id: string; text: string }): string =>
  id === WHOLE_SPEC.id && text === WHOLE_SPEC.text ? text : `${id}: ${text}`

export const addressOf = ({ path, line }: Spot): string =>
  line === null ? path : `${path}:${line}`

export const tasksOutside = ({ tasks, requirements }: ReportView): TracedTask[] =>
  tasks.filter(({ id }) => !requirements.some(({ taskIds }) => taskIds.includes(id)))
