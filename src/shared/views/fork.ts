import { z } from 'zod'
import { count } from '../wording.ts'
import { countLanded } from './undo.ts'

/** Where a run was forked from. The original may have been deleted since. */
export const forkSchema = z.object({
  of: z.object({ id: z.string(), title: z.string() }),
  /** From 0: the first wave that it does afresh. */
  wave: z.int(),
})

/** What a fork before some wave would start with. */
export const forkPreviewSchema = z.object({
  keeps: z.array(z.string()),
  plans: z.array(z.string()),
  notes: z.array(z.string()),
})

/** A run that another can be compared with. */
export const rivalSchema = z.object({
  id: z.string(),
  title: z.string(),
  /** "the original", "fork before wave 2". Null if neither came of the other. */
  relation: z.string().nullable(),
})
export type Rival = z.infer<typeof rivalSchema>

const sideSchema = rivalSchema.extend({
  status: z.string(),
  branch: z.string(),
  agents: z.array(z.string()),
  tasks: z.array(z.object({ id: z.string(), landed: z.boolean(), undone: z.boolean() })),
  verdict: z.string().nullable(),
  /** Of the landed tasks. */
  evidence: z.object({ proven: z.int(), reviewed: z.int(), criteria: z.int(), met: z.int() }),
  /** What was spent since the two parted. `elapsedMs` counts only while something ran. */
  spent: z.object({
    tokens: z.number(),
    agentMs: z.number(),
    elapsedMs: z.number(),
    repairs: z.int(),
  }),
  /** With the planner's, the closing report's, and those of shared waves. */
  tokens: z.number(),
})
export type Side = z.infer<typeof sideSchema>

export const comparisonSchema = z.object({
  /** From 0. Null if neither is a fork of the other. */
  wave: z.int().nullable(),
  /** The other run, and then the one that was asked about. */
  sides: z.tuple([sideSchema, sideSchema]),
  /** From the first one's branch to the second's. */
  files: z.array(z.object({ path: z.string(), added: z.int(), removed: z.int() })),
})
export type Comparison = z.infer<typeof comparisonSchema>

interface Formats {
  duration: (ms: number) => string
  tokens: (amount: number) => string
}

/** A label, and a cell for each side. */
export function comparisonRows(
  { wave, sides }: Comparison,
  { duration, tokens }: Formats,
): string[][] {
  const since = wave === null ? '' : ` from wave ${wave + 1}`
  const ofLanded = (part: number, { tasks }: Side): string =>
    `${part} of ${count(tasks.filter(({ landed }) => landed).length, 'task')}`
  const rows: [string, (side: Side) => string][] = [
    ['Status', ({ status }) => status],
    ['Tasks', ({ tasks }) => countLanded(tasks)],
    ['Verdict', ({ verdict }) => verdict ?? 'none yet'],
    ['Proven by tests', (side) => ofLanded(side.evidence.proven, side)],
    ['Reviewed', (side) => ofLanded(side.evidence.reviewed, side)],
    ['Criteria met', ({ evidence }) => `${evidence.met} of ${evidence.criteria}`],
    [`Agents${since}`, ({ agents }) => agents.join(', ') || 'none'],
    [`Repairs${since}`, ({ spent }) => String(spent.repairs)],
    [`Time${since}`, ({ spent }) => duration(spent.elapsedMs)],
    [`Agents' time${since}`, ({ spent }) => duration(spent.agentMs)],
    [`Tasks' tokens${since}`, ({ spent }) => tokens(spent.tokens)],
    ['All tokens', (side) => tokens(side.tokens)],
  ]
  return rows.map(([label, cell]) => [label, ...sides.map(cell)])
}
