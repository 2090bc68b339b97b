import { z } from 'zod'
import { planSchema } from '../../../shared/plan/schema.ts'
import { holdSchema } from '../../../shared/views/task.ts'
import { commandFailureSchema } from './run.ts'

const strings = z.array(z.string())

/** Why a task goes to repair. */
export const taskFailureSchema = z.object({
  kind: z.enum(['check', 'protected', 'markers', 'conflict', 'together', 'attention']),
  summary: z.string(),
  command: commandFailureSchema.optional(),
})
export type TaskFailure = z.infer<typeof taskFailureSchema>

export const taskRowSchema = z.object({
  /** `<run>/<number>`. A plan's own ids may be any text, and may come again in a re-plan. */
  id: z.string(),
  runId: z.string(),
  task: planSchema.shape.tasks.element,
  wave: z.int(),
  /** Declared and implied dependencies, as they stood at approval. */
  waitsFor: strings,
  /** In place of the plan's and the run's. */
  agent: z.string().nullable(),
  /** For "Update from base": the commit to merge. */
  mergeOf: z.string().nullable(),

  /** `dropped`: a later plan has taken its place. */
  state: z.enum(['queued', 'active', 'landed', 'failed', 'skipped', 'dropped']),
  why: z.string().nullable(),
  /** Skipped only because a dependency did not land. */
  blocked: z.boolean(),
  /** Each attempt is one run of the task's pipeline. */
  attempt: z.int(),
  hold: holdSchema.nullable(),
  /** What a person has said that the agent has not heard yet. */
  notes: strings,
  /** A person has done the work, so it goes to the gate with no agent call. */
  handedBack: z.boolean(),
  /** Findings at the gate that a person has accepted. */
  accepted: strings,

  /** The commit of the run's branch that the worktree is on. */
  base: z.string().nullable(),
  /** The last snapshot of the worktree, which a ref holds. */
  work: z.object({ commit: z.string(), tree: z.string() }).nullable(),
  /** The trees before and after commands that left files which git does not ignore. */
  litter: z.array(z.object({ from: z.string(), to: z.string() })),
  /** Paths in which a merge left markers, and lockfiles that it left out of date. */
  conflicted: strings,
  staleLockfiles: strings,
  /** The tree that last failed the checks in this attempt, and the call that left it. */
  lastFailed: z.object({ tree: z.string(), call: z.string() }).nullable(),
  landing: z
    .discriminatedUnion('state', [
      z.object({ state: z.literal('queued'), at: z.number(), alone: z.boolean() }),
      z.object({ state: z.literal('returned'), failure: taskFailureSchema }),
      z.object({ state: z.literal('landed'), from: z.string(), commit: z.string() }),
    ])
    .nullable(),

  summary: z.string(),
  denials: strings,
  files: strings,
  conflicts: z.int(),
  /** Time spent on the task, less its waits. Set when it lands, for forecasts. */
  workedMs: z.number().nullable(),
})
export type TaskRow = z.infer<typeof taskRowSchema>
