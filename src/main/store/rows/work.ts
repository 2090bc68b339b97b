import { z } from 'zod'
import { providerSchema } from '../../../shared/settings.ts'
import { readingSchema } from '../../../shared/views/provider.ts'
import { checkViewSchema } from '../../../shared/views/task.ts'

/** One start of a CLI. The row is written first, so that a restart finds the call's folder. */
export const callRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  /** A task's row or its reviewer, or the run's planner or reporter. */
  owner: z.string(),
  /** One request to an agent. It takes several calls if limits, faults or notes interrupt it. */
  turn: z.string(),
  kind: z.enum(['plan', 'work', 'repair', 'review', 'report']),
  label: z.string(),
  attempt: z.int(),
  provider: providerSchema,
  model: z.string().nullable(),
  resume: z.string().nullable(),
  /** A person's notes: those in its prompt, and those that reached it while it worked. */
  notes: z.array(z.string()),
  heard: z.array(z.string()).default([]),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
  verdict: z.string().nullable(),
  message: z.string(),
  sessionId: z.string().nullable(),
  tokens: z.number(),
  /** The provider's windows near its start and at its end, as far as they are known. */
  readings: z.array(readingSchema).default([]),
})
export type CallRow = z.infer<typeof callRowSchema>

const ROLES = {
  plan: 'plan',
  work: 'implement',
  repair: 'implement',
  review: 'review',
  report: 'review',
} as const

/** Calls of different roles never share a session. */
export const roleOf = ({ kind }: Pick<CallRow, 'kind'>): 'plan' | 'implement' | 'review' =>
  ROLES[kind]

export const checkRowSchema = checkViewSchema.extend({
  runId: z.string(),
  /** The rows of the tasks that it judges. */
  tasks: z.array(z.string()),
})
export type CheckRow = z.infer<typeof checkRowSchema>

/** A place in the queue for an agent or for a run of the checks. */
export const slotRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  /** Null for a check. */
  agent: z.string().nullable(),
  granted: z.boolean(),
  /** The one call that finds out whether a blocked provider is back. */
  probe: z.boolean(),
  /** The call that is using it. */
  call: z.string().nullable(),
})
export type SlotRow = z.infer<typeof slotRowSchema>

/** A request whose commands are running in a worktree, with all that it takes to go on after a restart. */
const sittingSchema = checkRowSchema.pick({ stage: true, tasks: true }).extend({
  key: z.string(),
  commit: z.string(),
  exhaustive: z.boolean(),
  /** Each with the id that its row has, or will have. */
  commands: z.array(z.object({ id: z.string(), command: z.string() })),
  /** The tree that set-up left. */
  began: z.string(),
})
export type Sitting = z.infer<typeof sittingSchema>

/** The record that Downbeat made a folder. No other is ever reset or deleted. */
export const worktreeRowSchema = z.object({
  /** A small number, unique across runs: the folder's name, and DOWNBEAT_SLOT. */
  id: z.string(),
  runId: z.string(),
  user: z.string().nullable(),
  /** The tree that it was last reset to for its present user. */
  at: z.string().nullable(),
  copied: z.boolean(),
  /** DOWNBEAT_PORT, once anything has run in it. */
  port: z.int().nullable().default(null),
  needsTeardown: z.boolean().default(false),
  /** No agent ever gets it. */
  forChecks: z.boolean().default(false),
  /** The fingerprint of the manifests for which set-up has run. */
  setUpFor: z.string().nullable(),
  sitting: sittingSchema.optional(),
})
export type WorktreeRow = z.infer<typeof worktreeRowSchema>
