import { z } from 'zod'
import { planSchema } from '../../../shared/plan/schema.ts'
import { permissionRequestSchema } from '../../../shared/views/permission.ts'
import { holdSchema } from '../../../shared/views/task.ts'
import { reviewSchema, toldSchema, trialSchema } from './evidence.ts'
import { changeSchema, taskStateSchema } from './task-state.ts'

const strings = z.array(z.string())

/** What asked for the task. */
const originSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['plan', 'comment', 'requirement']) }),
  /** "Update from base", with the commit to merge. */
  z.object({
    kind: z.literal('update'),
    commit: z.string(),
    /** Where to merge from, if the base has a squash or a revert of the run's work. */
    from: z.string().optional(),
    /** The base without the run's work, if it has some. */
    without: z.string().optional(),
  }),
  /** What others pushed to the run's branch on the remote, with the commit to merge. */
  z.object({ kind: z.literal('pushed'), commit: z.string() }),
  /** A job of the pull request's CI that failed on `head`. */
  z.object({ kind: z.literal('ci'), head: z.string(), job: z.string() }),
  /** A review thread of the pull request, and the address of what was then its last comment. */
  z.object({ kind: z.literal('thread'), id: z.string(), upTo: z.string().optional() }),
  /** The rows to take back, the last to land first, and the id of the task that a person named. */
  z.object({
    kind: z.literal('undo'),
    of: z.string(),
    targets: z.array(z.object({ row: z.string(), change: changeSchema.nullable() })),
  }),
])

/** A hold that a person has accepted. It covers each item for as long as its file is as `tree` has it. */
const consentSchema = holdSchema
  .pick({ kind: true, items: true })
  .extend({ tree: z.string().nullable() })

/** A person's answer to a request for permission. Only one for the run outlasts its use. */
const answerSchema = permissionRequestSchema.omit({ until: true }).extend({
  grant: z.enum(['once', 'run', 'none']),
  /** What the agent is to be told. Null once it has been, or once they stand among its notes. */
  words: z.string().nullable(),
})
export type Answer = z.infer<typeof answerSchema>

/** A use of a tool that was refused. A path inside the worktree is relative. */
const refusedSchema = z.object({
  action: z.enum(['write', 'read', 'run', 'use']),
  target: z.string(),
})
export type Refused = z.infer<typeof refusedSchema>

/** What the pipeline has made and learned. None of it says where the task stands. */
const progressSchema = z.object({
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
  summary: z.string(),
  /** What was refused that a person can allow, and the rest. */
  denials: strings,
  refusals: z.array(refusedSchema).default([]),
  files: strings,
  trial: trialSchema.nullable().default(null),
  review: reviewSchema.nullable().default(null),
  told: z.array(toldSchema).default([]),
  /** What its agent last said was left to do. */
  unfinished: z.string().nullable().default(null),
})
export type Progress = z.infer<typeof progressSchema>

export const taskRowSchema = progressSchema.extend({
  /** `<run>/<number>`. A plan's own ids may be any text, and may come again in a re-plan. */
  id: z.string(),
  runId: z.string(),
  task: planSchema.shape.tasks.element,
  origin: originSchema,
  wave: z.int(),
  /** Declared and implied dependencies, as they stood at approval. */
  waitsFor: strings,
  /** In place of the plan's and the run's. */
  agent: z.string().nullable(),
  state: taskStateSchema,
  /** Each attempt is one run of the task's pipeline. */
  attempt: z.int(),
  /** What a person has said that the agent has not heard yet. */
  notes: strings,
  answers: z.array(answerSchema).default([]),
  consents: z.array(consentSchema),
  conflicts: z.int(),
  /** The commits of its landings that were undone. */
  undoneCommits: strings.default([]),
  /** Time spent on the task, less its waits. Set when it lands, for forecasts. */
  workedMs: z.number().nullable(),
})
export type TaskRow = z.infer<typeof taskRowSchema>

/** The commit that the task merges into the run. */
export const mergeOf = ({ origin }: TaskRow): string | null =>
  origin.kind === 'update' || origin.kind === 'pushed' ? origin.commit : null

/** Where that merge starts from, if not from the common ancestor. */
export const mergeStartOf = ({ origin }: TaskRow): string | null =>
  (origin.kind === 'update' && origin.from) || null

/** The commit that a task merges, if that commit is the base branch's. */
export const newBaseOf = ({ origin }: TaskRow): string | null =>
  origin.kind === 'update' ? origin.commit : null

export const isUndo = ({ origin }: TaskRow): boolean => origin.kind === 'undo'

/** Git does its work, and an agent is called only for what git cannot do. */
export const isByGit = (task: TaskRow): boolean => mergeOf(task) !== null || isUndo(task)
