import { z } from 'zod'
import { inOneLine } from '../agent-message.ts'
import { planSchema, sizeSchema } from '../plan/schema.ts'
import { providerSchema } from '../settings.ts'
import { evidenceSchema } from './evidence.ts'
import { machineViewSchema } from './machine.ts'
import { permissionRequestSchema } from './permission.ts'
import { tokensByRoleSchema } from './tokens.ts'

const taskStatusSchema = z.enum([
  'queued',
  'running',
  'checking',
  'repairing',
  'landing',
  'limited',
  'held',
  'landed',
  'failed',
  'skipped',
  'cancelled',
])
export type TaskStatus = z.infer<typeof taskStatusSchema>

/** A stretch of the timeline. All times are epoch milliseconds, and a null end is still going. */
const spanSchema = z.object({
  kind: z.enum(['work', 'repair', 'review', 'check', 'failed-check', 'limit']),
  start: z.number(),
  end: z.number().nullable(),
})
export type Span = z.infer<typeof spanSchema>

/** Why a task waits for a person. */
export const holdSchema = z.object({
  /** For `taken-over`, `items[0]` resumes the session in a terminal. */
  kind: z.enum([
    'question',
    'empty',
    'denied',
    'permission',
    'weakened',
    'hazard',
    'unfinished',
    'unmet',
    'stopped',
    'taken-over',
  ]),
  text: z.string(),
  items: z.array(z.string()),
  /** Only for `permission`. */
  request: permissionRequestSchema.optional(),
})
export type Hold = z.infer<typeof holdSchema>

/** A hold as one of the app's own sentences. A question's text is the agent's Markdown. */
export const holdInBrief = ({ kind, text }: Hold): string =>
  kind === 'question' ? inOneLine(text) : text

/** Each is the call `task.<action>`. */
const taskActionSchema = z.enum([
  'allow',
  'deny',
  'accept',
  'handBack',
  'note',
  'takeOver',
  'stop',
  'retry',
  'skip',
])
export type TaskAction = z.infer<typeof taskActionSchema>
export const TASK_ACTIONS: readonly string[] = taskActionSchema.options

export const taskViewSchema = z.object({
  id: z.string(),
  title: z.string(),
  size: sizeSchema,
  /** From 0. */
  wave: z.int(),
  agent: z.string(),
  /** Who would take it up, if the settings have changed since its agent worked. */
  nextAgent: z.string().optional(),
  status: taskStatusSchema,
  /** The status in a word or three: "repair 1 of 3". */
  label: z.string(),
  /** What the task waits for, or why it failed or was skipped. */
  why: z.string().nullable(),
  hold: holdSchema.nullable(),
  /** What a person can do to it now, the likeliest first. */
  actions: z.array(taskActionSchema),
  /** Skipped only because a dependency did not land. It comes back when that one is retried. */
  blocked: z.boolean(),
  /** It landed, and was taken off the branch again. Its status is then `skipped`. */
  undone: z.boolean(),
  canUndo: z.boolean(),
  /** The tasks that it reverts, if it is an undo. */
  undoes: z.array(z.string()),
  attempt: z.int(),
  tokens: z.number(),
  tokensByRole: tokensByRoleSchema,
  spans: z.array(spanSchema),
  /** When the remaining work is expected. Null with no history to go by. */
  forecast: z.object({ start: z.number(), end: z.number() }).nullable(),
  /** What the task changed, and of that what its `writes` did not declare. */
  files: z.array(z.string()),
  undeclared: z.array(z.string()),
  evidence: evidenceSchema,
  conflicts: z.int(),
  /** Commands that the agent was refused. */
  denials: z.array(z.string()),
  /** What else its agent was refused, such as a write, each as a phrase. */
  refusals: z.array(z.string()),
})
export type TaskView = z.infer<typeof taskViewSchema>

export const isAtWork = ({ status }: TaskView): boolean =>
  ['running', 'checking', 'repairing', 'landing'].includes(status)

/** One start of an agent's CLI. */
export const callViewSchema = z.object({
  id: z.string(),
  /** "Plan", "Implement", "Repair 2". */
  label: z.string(),
  provider: providerSchema,
  model: z.string().nullable(),
  attempt: z.int(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
  verdict: z.string().nullable(),
  tokens: z.number(),
})
export type CallView = z.infer<typeof callViewSchema>

/** One execution of a set-up or check command. */
export const checkViewSchema = z.object({
  id: z.string(),
  command: z.string(),
  /** tests: the task's own. without: those on the base's code. original: the base's, on the task's code. */
  stage: z.enum([
    'setup',
    'teardown',
    'base',
    'task',
    'tests',
    'without',
    'original',
    'landing',
    'head',
    'delivery',
  ]),
  result: z.enum(['running', 'passed', 'failed', 'flaky', 'timed-out', 'stopped']),
  /** Where it ran, if not on this machine. */
  worker: z.string().optional(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
})
export type CheckView = z.infer<typeof checkViewSchema>

/** A task's tests should fail without its change. */
export const failedAsItShould = ({ stage, result }: CheckView): boolean =>
  stage === 'without' && result === 'failed'

export const wentWrong = (check: CheckView): boolean =>
  (check.result === 'failed' || check.result === 'timed-out') && !failedAsItShould(check)

export const taskDetailSchema = z.object({
  task: planSchema.shape.tasks.element,
  /** Null until the task starts. */
  pipeline: machineViewSchema.nullable(),
  calls: z.array(callViewSchema),
  checks: z.array(checkViewSchema),
  worktree: z.string().nullable(),
  /** The agent's own account of its work. */
  summary: z.string(),
  /** Notes that have not reached the agent yet. */
  notes: z.array(z.string()),
})
export type TaskDetail = z.infer<typeof taskDetailSchema>
