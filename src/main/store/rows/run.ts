import { z } from 'zod'
import { namingSchema } from '../../../shared/naming.ts'
import { passageSchema } from '../../../shared/plan/passages.ts'
import { planSchema } from '../../../shared/plan/schema.ts'
import { openingSchema } from '../../../shared/sandbox.ts'
import { runSettingsSchema } from '../../../shared/settings.ts'
import { commentSchema } from '../../../shared/views/changes.ts'
import { digestSchema } from '../../../shared/views/digest.ts'
import { predictionSchema } from '../../../shared/views/forecast.ts'
import { forkSchema } from '../../../shared/views/fork.ts'
import { queuePlaceSchema } from '../../../shared/views/queue.ts'
import { commandsSchema, findingSchema } from '../../../shared/views/repository.ts'
import { deliverySchema, reportSchema } from '../../../shared/views/run.ts'
import { deliveredSchema, outlookRowSchema, strandSchema } from './outlook.ts'

/** A command that failed, and failed again when it was run once more. */
export const commandFailureSchema = z.object({
  checkId: z.string(),
  command: z.string(),
  setup: z.boolean(),
  timedOut: z.boolean(),
  /** What the sandbox blocked, as far as a person can allow it. */
  blocked: z.array(openingSchema).optional(),
  /** Where it ran, if not on this machine. */
  worker: z.string().optional(),
})
export type CommandFailure = z.infer<typeof commandFailureSchema>

// A run that 0.1.0 began has none of these, and goes on as it would have there.
const { caches, testCommand, tests, format, sandbox } = commandsSchema.shape
const storedCommandsSchema = commandsSchema.extend({
  caches: caches.default([]),
  checkPaths: commandsSchema.shape.checkPaths.default({}),
  teardown: commandsSchema.shape.teardown.default([]),
  env: commandsSchema.shape.env.default([]),
  testCommand: testCommand.default(null),
  tests: tests.default([]),
  format: format.default(null),
  sandbox: sandbox.default({ write: [], hosts: [] }),
})
const { verify, reviewer, maxTokens, temporal, remote, travel } = runSettingsSchema.shape
const storedSettingsSchema = runSettingsSchema.extend({
  verify: verify.default('off'),
  reviewer: reviewer.default(null),
  maxTokens: maxTokens.default(null),
  temporal: temporal.default(null),
  remote: remote.default(null),
  travel: travel.default([]),
})

/** What the repository's package managers need of the sandbox. It is found once, before any agent works. */
const needsSchema = z.object({
  hosts: z.array(z.string()),
  caches: z.array(z.string()),
  env: z.record(z.string(), z.string()),
})
export type SandboxNeeds = z.infer<typeof needsSchema>

const baseSchema = z.object({ branch: z.string().nullable(), commit: z.string() })

export const runRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  title: z.string(),
  createdAt: z.number(),
  repo: z.object({ root: z.string(), commonDir: z.string() }),
  base: baseSchema,
  branch: z.string(),
  naming: namingSchema.optional(),
  /** The last commit of the branch that was judged. The branch is made when a plan is approved. */
  head: z.string(),
  /** Written before the branch is moved, so that after a crash the move is known as Downbeat's own. */
  movingTo: z.string().nullable().default(null),
  /** Whether the branch has been compared with `head` since a task could last go on. */
  tipSeen: z.boolean().default(true),
  /** A tip that the tasks' states already follow, and that has not been judged. No task starts before it is. */
  noticedTip: z.string().nullable().default(null),
  settings: storedSettingsSchema,
  commands: storedCommandsSchema,
  /** Before any check was dropped or any command allowed, which holds for this run alone. */
  commandsAtStart: storedCommandsSchema,
  needs: needsSchema.nullable().default(null),
  /** That of the first worker that was found. Its checks go to no other. */
  workerPlatform: z.string().nullable().default(null),
  preflight: z.array(findingSchema),
  /** Where the branch began, if that was landed work and not the base commit. */
  startedFrom: z.string().nullable().default(null),
  fork: forkSchema
    .extend({
      /** Those that only the tasks which it came with cover. Its plan does not list them. */
      requirements: planSchema.shape.requirements,
      /** For a task of its plan, the tasks that it came with and that this one depended on. */
      needs: z.array(z.object({ task: z.string(), on: z.array(z.string()) })),
    })
    .nullable()
    .default(null),
  assumptions: z.array(z.string()),
  /** A plan in prose, which the planner converts in place of drafting one. */
  document: z.object({ text: z.string(), passages: z.array(passageSchema) }).optional(),

  baseline: z.enum(['running', 'passed', 'failed']),
  baselineFailures: z.array(commandFailureSchema),
  /** A fault of the environment and not of any task. Nothing new starts until a person resumes. */
  trouble: z
    .object({ title: z.string(), detail: z.string(), checkId: z.string().nullable() })
    .nullable(),
  /** Why the last refinement gave no version, and the run went back to review without one. */
  refineFailure: z.string().nullable(),
  paused: z.boolean(),
  /** The pause is the one that `pauseAfterWave` asks for, and not a person's. */
  pausedAfterWave: z.boolean().default(false),
  cancelled: z.boolean(),
  /** A request to plan the rest again, until the conductor graph has taken it up. */
  replan: z.object({ note: z.string().nullable() }).nullable(),
  /** A request to give the re-plan up, until the planner has stopped. */
  keepPlan: z.boolean().default(false),
  /** A request to give the refinement up, until the planner has stopped. */
  stopRefining: z.boolean().default(false),
  pausedBeforeReplan: z.boolean().default(false),
  /** When the run had ended, if it had. It has ended then again if the re-plan is given up. */
  endedBeforeReplan: z.number().nullable().default(null),
  first: z.boolean(),
  /** No task starts while this is set. */
  queued: queuePlaceSchema
    .extend({
      /** The wait is over, by itself or by a person's choice. */
      released: z.boolean(),
      /** The base that it starts from, once that has been looked up. */
      from: baseSchema.nullable(),
    })
    .nullable()
    .default(null),
  /** The run that it waited for, once it has left the queue. */
  followed: z.string().nullable().default(null),
  /** Stands in for its age when runs compete for agents, once the queue has been reordered. */
  rank: z.number().nullable().default(null),
  archived: z.boolean(),
  /** The keys of the matters that a person has been told of, and that still stand. */
  told: z.array(z.string()).nullable().default(null),
  notifyFailure: digestSchema.shape.notifyFailure.default(null),

  /** The version whose tasks are the run's. Null while a plan is being made, or made again. */
  approved: z.int().nullable(),
  approvedAt: z.number().nullable(),
  predictedMs: z.object({ low: z.number(), high: z.number() }).nullable(),
  /** The forecast of the quota as the first tasks could start, if there was history for one. */
  predicted: predictionSchema.optional(),
  /** The last wave that has been dispatched. */
  admitted: z.int(),
  /** The last attempt. Whether the work is delivered is for `outlook` to say. */
  delivery: deliverySchema.nullable(),
  delivered: z.array(deliveredSchema).default([]),
  outlook: outlookRowSchema.nullable().default(null),
  /** The base branch that it began with, once it has been given another. */
  builtOn: z.string().nullable().default(null),
  /** The deleted runs that it is built on. */
  outlived: z.array(strandSchema).default([]),
  /** What the conductor wrote for a merge or a squash. A refusal leaves it for the next try. */
  ownMessage: z.string().optional(),
  report: reportSchema.nullable(),
  /** The head for which the setting last asked for a closing report. */
  reportedHead: z.string().nullable(),
})
export type RunRow = z.infer<typeof runRowSchema>

/** What happened beside the machines' own transitions. */
export const eventRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  taskId: z.string().nullable(),
  at: z.number(),
  /** Where a person decided it. Null for Downbeat itself. */
  by: z.string().nullable(),
  text: z.string(),
})
export type EventRow = z.infer<typeof eventRowSchema>

/** A run of the notify command, until its outcome is recorded. Its input is in its job's folder. */
export const notificationRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  command: z.string(),
})
export type NotificationRow = z.infer<typeof notificationRowSchema>

export const commentRowSchema = commentSchema.extend({ runId: z.string() })
export type CommentRow = z.infer<typeof commentRowSchema>
