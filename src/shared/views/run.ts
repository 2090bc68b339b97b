import { z } from 'zod'
import { providerSchema, runSettingsSchema } from '../settings.ts'
import { closingReportSchema } from './changes.ts'
import { digestSchema } from './digest.ts'
import { spendingSchema } from './forecast.ts'
import { forkSchema } from './fork.ts'
import { machineViewSchema } from './machine.ts'
import { outlookSchema } from './outlook.ts'
import { pullRequestViewSchema } from './pull-request.ts'
import { queuedSchema } from './queue.ts'
import { outcomeSchema } from './report.ts'
import { commandsSchema, findingSchema } from './repository.ts'
import { callViewSchema, checkViewSchema, taskViewSchema } from './task.ts'
import { tokensByRoleSchema } from './tokens.ts'

export const runStatusSchema = z.enum([
  'planning',
  'review',
  'running',
  'limited',
  'paused',
  'needs-human',
  'done',
  'partial',
  'failed',
  'cancelled',
])
export type RunStatus = z.infer<typeof runStatusSchema>

export const runSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  repo: z.string(),
  repoName: z.string(),
  status: runStatusSchema,
  /** The second line in the list of runs: "Wave 2 of 4 · 4 of 10 landed". */
  headline: z.string(),
  /** Nothing more will happen until a person acts, or the run has ended. */
  settled: z.boolean(),
  /** When a driver looks at the run again though it has settled, as at a pull request that is followed. */
  wakesAt: z.number().nullable().default(null),
  /** Set while the run waits for its start. */
  queued: queuedSchema.nullable().default(null),
  /** Paused until a person raises its ceiling on tokens. */
  atCeiling: z.boolean().optional(),
  /** Paused by trouble or after a wave, and not by a person. */
  pausedItself: z.boolean().optional(),
  /** Null in a summary that an earlier version wrote, until the run is next listed. */
  digest: digestSchema.nullable().default(null),
  /** The task that needs a person, if one does. */
  attention: z.string().nullable(),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
  archived: z.boolean(),
  /** Rises whenever anything about the run changes. */
  revision: z.int(),
})
export type RunSummary = z.infer<typeof runSummarySchema>

/** A banner: what happened, what is safe, and what the conductor can do. */
const noticeSchema = z.object({
  id: z.string(),
  tone: z.enum(['waiting', 'broken']),
  title: z.string(),
  /** `{until}`, if present, stands for the time with its countdown: "at 15:00, in 22 min". */
  detail: z.string(),
  until: z.number().nullable(),
  provider: providerSchema.nullable(),
  taskId: z.string().nullable(),
  /** The failed command whose output explains the notice. */
  checkId: z.string().nullable(),
  /**
   * The last is the primary one. resume: `run.resume`. switch: `run.switchProvider` from
   * `provider`. drop-checks: `run.dropFailingChecks`. replan: `run.replan`. cancel: `run.cancel`.
   * allow: `run.allowBlocked`. keep-plan: `run.keepPlan`. fix: `run.fix`. start-now: `run.startNow`.
   * raise-ceiling: asks for `maxTokens`, then `run.configure` and `run.resume`.
   * check-here: `run.configure` with no `temporal`.
   * queue: asks for the input of `run.queue`. open-task, open-report and open-settings only navigate.
   */
  actions: z.array(
    z.object({
      kind: z.enum([
        'resume',
        'switch',
        'drop-checks',
        'check-here',
        'allow',
        'replan',
        'keep-plan',
        'cancel',
        'fix',
        'start-now',
        'queue',
        'raise-ceiling',
        'open-task',
        'open-report',
        'open-settings',
      ]),
      label: z.string(),
    }),
  ),
})
export type Notice = z.infer<typeof noticeSchema>

export const deliveryMethodSchema = z.enum(['merge', 'squash', 'pull-request'])

export const deliverySchema = z.object({
  method: deliveryMethodSchema,
  state: z.enum(['working', 'delivered', 'refused']),
  message: z.string(),
  /** Refused for what the base holds now, which an update from the base mends. */
  needsUpdate: z.boolean().optional(),
  /** The failed check whose output explains a refusal. */
  checkId: z.string().optional(),
  url: z.string().nullable(),
  /** The head of the run's branch that was delivered. */
  head: z.string(),
})
export type Delivery = z.infer<typeof deliverySchema>

const readyReportSchema = z.object({
  state: z.literal('ready'),
  agent: z.string(),
  head: z.string(),
  report: closingReportSchema,
  /** Why a later request gave no report, and this one still stands. */
  failure: z.string().optional(),
})

export const reportSchema = z.discriminatedUnion('state', [
  z.object({
    state: z.literal('working'),
    id: z.string(),
    earlier: readyReportSchema.optional(),
    /** A pause came after it was asked for. One that is asked for during a pause is written. */
    heedsPause: z.boolean().optional(),
  }),
  z.object({ state: z.literal('failed'), message: z.string() }),
  readyReportSchema,
])

/** What a person can do to a run. Each is the call `run.<name>`. */
export const runActionSchema = z.enum([
  'pause',
  'resume',
  'first',
  'queue',
  'startNow',
  'replan',
  'keepPlan',
  'stopRefining',
  'updateFromBase',
  'deliver',
  'retarget',
  'follow',
  'archive',
  'cancel',
  'delete',
])
export type RunAction = z.infer<typeof runActionSchema>

export const runViewSchema = runSummarySchema.extend({
  branch: z.string(),
  base: z.object({ branch: z.string().nullable(), commit: z.string() }),
  /** The commit that the run's branch is at. */
  head: z.string(),
  score: z.int().nullable(),
  settings: runSettingsSchema,
  commands: commandsSchema,
  first: z.boolean(),
  fork: forkSchema.extend({ hasOriginal: z.boolean() }).nullable(),
  machine: machineViewSchema,
  notices: z.array(noticeSchema),
  /** What would be accepted now, and is worth doing. */
  offers: z.array(runActionSchema),
  /** Names the open review, so that an answer to a stale one is refused. */
  reviewId: z.string().nullable(),
  /** Changes when `run.plan` would answer differently. */
  planKey: z.string(),
  /** The calls that belong to no task: the planner's and the closing report's. */
  calls: z.array(callViewSchema),
  preflight: z.array(findingSchema),
  /** Set-up and checks on the base commit. */
  baseline: z.object({
    state: z.enum(['running', 'passed', 'failed', 'no-checks']),
    checks: z.array(checkViewSchema),
  }),
  tasks: z.array(taskViewSchema),
  /** The commands that are running, here or on workers. */
  checking: z.array(checkViewSchema),
  agentsBusy: z.int(),
  tokens: z.number(),
  tokensByRole: tokensByRoleSchema,
  /** When the plan was approved, how long it was then expected to take, and the expected finish now. */
  approvedAt: z.number().nullable(),
  predictedMs: z.object({ low: z.number(), high: z.number() }).nullable(),
  expectedEnd: z.number().nullable(),
  /** Null if there was too little history at its start. */
  spending: spendingSchema.nullable(),
  delivery: deliverySchema.nullable(),
  /** Null until the run has ended with something landed, and without a base branch. */
  outlook: outlookSchema.nullable(),
  pullRequest: pullRequestViewSchema.nullable(),
  report: reportSchema.nullable(),
  /** Null until the run has ended with something landed. */
  outcome: outcomeSchema.nullable(),
})
export type RunView = z.infer<typeof runViewSchema>

export const historyEntrySchema = z.object({
  at: z.number(),
  /** "You, in the console", "Downbeat", "Claude". */
  actor: z.string(),
  kind: z.enum(['transition', 'decision', 'event']),
  text: z.string(),
  taskId: z.string().nullable(),
  /** What it changed, in words. */
  changed: z.array(z.string()),
})
export type HistoryEntry = z.infer<typeof historyEntrySchema>

export * from './run-status.ts'
