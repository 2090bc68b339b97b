import { z } from 'zod'
import { repositoryFilesSchema } from './plan/known-paths.ts'
import { passageSchema } from './plan/passages.ts'
import { planSchema } from './plan/schema.ts'
import {
  agentSchema,
  providerSchema,
  runSettingsSchema,
  settingsPatchSchema,
  settingsSchema,
} from './settings.ts'
import {
  transcriptQuerySchema,
  transcriptSearchSchema,
  transcriptWindowSchema,
} from './transcript.ts'
import {
  branchViewSchema,
  changedFileSchema,
  commentSchema,
  diffScopeSchema,
  diffSearchSchema,
  fileChangeSchema,
  FIRST_PAGE,
  patchExtentSchema,
  placedCommentSchema,
} from './views/changes.ts'
import { comparisonSchema, forkPreviewSchema, rivalSchema } from './views/fork.ts'
import { providerViewSchema } from './views/provider.ts'
import { ROUNDS } from './views/pull-request.ts'
import { reportViewSchema } from './views/report.ts'
import { commandsSchema, findingSchema, repositoryViewSchema } from './views/repository.ts'
import { planViewSchema, reviewAnswerSchema } from './views/review.ts'
import {
  deliveryMethodSchema,
  historyEntrySchema,
  runSummarySchema,
  runViewSchema,
} from './views/run.ts'
import { taskDetailSchema } from './views/task.ts'
import { undoPreviewSchema } from './views/undo.ts'

function call<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  input: Shape,
  output: Output,
): { input: z.ZodObject<Shape, z.core.$strict>; output: Output } {
  return { input: z.strictObject(input), output }
}

const done = z.void()
const text = z.string()
const run = { runId: text }
const task = { runId: text, taskId: text }
const scoped = { runId: text, scope: diffScopeSchema.default({ kind: 'run' }) }
const started = z.object(run)
/** Scoped to a run, a draft is deleted with it. */
const draft = { runId: text.nullable(), key: text }

/** A plan that was read, or a document that only the planner can make a plan of. */
const broughtSchema = z.union([
  z.object({ plan: planSchema, assumptions: z.array(text) }),
  z.object({
    document: z.object({ text, passages: z.array(passageSchema) }),
    assumptions: z.array(text),
  }),
])

const overviewSchema = z.object({
  seq: z.int(),
  runs: z.array(runSummarySchema),
  providers: z.array(providerViewSchema),
  settings: settingsSchema,
  /** True in the demo, whose agents follow a script. */
  scripted: z.boolean(),
})
export type Overview = z.infer<typeof overviewSchema>

/** Follows the overview numbered `seq - 1`, and lists only the runs that changed. After a gap, ask again. */
export type Update = Overview & { removed: string[] }

/** What the console and the command line can ask of the app. */
export const appCalls = {
  overview: call({}, overviewSchema),
  'settings.update': call({ patch: settingsPatchSchema }, settingsSchema),
  /** As the CLIs were last seen. */
  'providers.get': call({}, z.array(providerViewSchema)),
  /** Looks for the CLIs again. */
  'providers.check': call({}, z.array(providerViewSchema)),

  'repo.recent': call({}, z.array(text)),
  'repo.inspect': call(
    {
      path: text,
      base: text.optional(),
      settings: runSettingsSchema.partial().strict().optional(),
    },
    repositoryViewSchema,
  ),
  'repo.firstCommit': call({ path: text }, done),
  /** The whole preflight, with set-up and checks proved on the base commit. */
  'repo.doctor': call({ path: text }, z.array(findingSchema)),
  'spec.fromFile': call({ path: text }, text),
  'spec.fromIssue': call({ repo: text, issue: text }, text),
  'plan.import': call(
    { path: text, includeDone: z.boolean().optional(), tag: text.optional() },
    broughtSchema,
  ),

  'run.start': call(
    {
      repo: text,
      spec: text,
      base: text.optional(),
      brought: broughtSchema.optional(),
      quick: z.boolean().optional(),
      /** The id of the run to start after, and the time to start at, in a person's words. */
      after: text.optional(),
      at: text.optional(),
      /** Only records the run, for whichever process drives it next. */
      detached: z.boolean().optional(),
      settings: runSettingsSchema.partial().strict().optional(),
      /** In place of the repository's own. */
      commands: commandsSchema.partial().optional(),
      /** The conductor has seen the commands. Needed the first time, and after they change. */
      consent: z.boolean().optional(),
    },
    started,
  ),
  /** A new run, at review, from one version of this run's plan. */
  'run.again': call({ ...run, version: z.int().optional() }, started),
  /** A new run, at review, with the work of the waves before this one, which counts from 0. */
  'run.fork': call({ ...run, wave: z.int().min(0), agent: agentSchema.optional() }, started),
  'run.forkPreview': call({ ...run, wave: z.int().min(0) }, forkPreviewSchema),
  /** The repository's other runs that have tasks: its original and its forks first. */
  'run.rivals': call(run, z.array(rivalSchema)),
  'run.comparison': call({ ...run, otherId: text }, comparisonSchema),
  /** The id that starts with `prefix`. */
  'run.find': call({ prefix: text }, started),
  /** The ids of the runs whose title, spec, branch or repository holds the words. */
  'run.search': call({ query: text }, z.array(text)),
  'run.get': call(run, runViewSchema),
  'run.plan': call(run, planViewSchema),
  /** What the paths in a constraint are resolved against, beside those of the plan. */
  'run.files': call(run, repositoryFilesSchema),
  'run.spec': call(run, text),
  'run.history': call(run, z.array(historyEntrySchema)),
  /** The run's record as JSON Lines, for a bug report. */
  'run.export': call(run, text),
  'run.review': call({ ...run, reviewId: text, answer: reviewAnswerSchema }, done),
  'run.configure': call({ ...run, settings: runSettingsSchema.partial().strict() }, done),
  'run.pause': call(run, done),
  /** Goes on after a pause or a failure, and tries a waiting provider now. */
  'run.resume': call(run, done),
  'run.cancel': call(run, done),
  'run.first': call({ ...run, first: z.boolean() }, done),
  /** Changes what a run that has not begun waits for. Null drops a condition; one left out stays. */
  'run.queue': call({ ...run, after: text.nullish(), at: text.nullish() }, done),
  'run.startNow': call(run, done),
  /** The run changes places with its neighbour in the queue. */
  'queue.move': call({ ...run, by: z.literal([-1, 1]) }, done),
  /** The instant that the words mean. */
  'queue.time': call({ text }, z.number()),
  /** Resumes every run that is paused, or stopped at a limit. */
  'runs.resume': call({}, z.object({ runIds: z.array(text) })),
  'run.switchProvider': call({ ...run, from: providerSchema }, done),
  /** Goes on without the commands that already fail on the base commit. */
  'run.dropFailingChecks': call(run, done),
  /** Opens the sandbox to what it blocked on the base commit, and tries again. */
  'run.allowBlocked': call(run, done),
  'run.replan': call({ ...run, note: text.optional() }, done),
  /** Gives up a re-plan at any stage. Rejecting its plan does the same. */
  'run.keepPlan': call(run, done),
  /** Gives up the refinement under way, and goes back to the review of the versions that there are. */
  'run.stopRefining': call(run, done),
  'run.updateFromBase': call(run, done),
  /** The branches that the run could be delivered to. */
  'run.targets': call(run, z.array(z.string())),
  'run.retarget': call({ ...run, branch: text }, done),
  /** Checks against git which runs are merged. `left` are still to be checked, by calling again. */
  'runs.compare': call({}, z.object({ left: z.int() })),
  /** The outcome arrives as the run's `delivery`. A message is kept until a commit has it, or null drops it. */
  'run.deliver': call({ ...run, method: deliveryMethodSchema, message: text.nullish() }, done),
  /** The commit message that is proposed for each method, and the conductor's own, which comes first. */
  'run.message': call(run, z.object({ merge: text, squash: text, own: text.nullable() })),
  /** Follows the pull request for so many rounds, or for one look and what comes of it. */
  'run.follow': call(
    { ...run, once: z.boolean().optional(), rounds: z.int().min(1).max(ROUNDS.most).optional() },
    done,
  ),
  'run.unfollow': call(run, done),
  /** Has a task made of a review thread, as far as the comment at `upTo`, the last that was shown. */
  'run.takeThread': call({ ...run, upTo: text }, done),
  /** The outcome arrives as the run's `report`. */
  'run.report': call(run, done),
  /** "Read this before merging." */
  'report.get': call(run, reportViewSchema),
  /** Turns all that is unmet into follow-up tasks. */
  'run.fix': call(run, done),
  /** Turns the open comments, and the given requirements, into follow-up tasks: of a new run, if this one was cancelled. */
  'run.requestChanges': call({ ...run, requirements: z.array(text) }, started),
  'run.archive': call({ ...run, archived: z.boolean() }, done),
  /** In sentences, what deleting the run removes and what stays. */
  'run.deletion': call(run, z.object({ removes: z.array(text), keeps: z.array(text) })),
  'run.delete': call(run, done),

  'task.get': call(task, taskDetailSchema),
  /** A note to the agent, or the answer to its question. */
  'task.note': call({ ...task, text: text.trim().min(1) }, done),
  'task.stop': call(task, done),
  'task.retry': call({ ...task, note: text.optional(), agent: agentSchema.optional() }, done),
  'task.skip': call(task, done),
  /** Accepts an empty diff, weakened tests, or a hazard. */
  'task.accept': call(task, done),
  /** Allows what the agent asks for, and these prefixes for the rest of the run. `once` takes none. */
  'task.allow': call(
    {
      ...task,
      commands: z.array(text.trim().min(1)),
      once: z.boolean().optional(),
      requestId: text.optional(),
    },
    done,
  ),
  'task.deny': call({ ...task, requestId: text.optional() }, done),
  'task.undoPreview': call(task, undoPreviewSchema),
  /** Reverts a landed task and what depends on it, as the new task that it answers with. */
  'task.undo': call(task, z.object({ taskId: text })),
  'task.takeOver': call(task, done),
  'task.handBack': call(task, done),

  /** Poll with `after` while the call has not ended: transcripts send no updates. */
  'call.transcript': call({ callId: text, query: transcriptQuerySchema }, transcriptWindowSchema),
  'call.search': call({ callId: text, text: text.min(1) }, transcriptSearchSchema),
  'call.prompt': call({ callId: text }, text),
  /** The path of the file that holds all that the agent's CLI wrote. */
  'call.log': call({ callId: text }, text),
  'check.output': call({ checkId: text }, text),

  /** Git is asked each time: a commit made by hand raises no update. */
  'diff.branch': call(run, branchViewSchema),
  'diff.files': call(scoped, z.array(changedFileSchema)),
  'diff.patch': call(
    { ...scoped, file: fileChangeSchema, extent: patchExtentSchema.default(FIRST_PAGE) },
    z.object({ patch: text, truncated: z.boolean(), more: z.boolean() }),
  ),
  /** The whole patch, uncut. */
  'diff.whole': call(scoped, z.custom<Uint8Array>()),
  'diff.search': call({ ...scoped, text: text.trim().min(1) }, diffSearchSchema),
  'diff.comments': call(scoped, z.array(placedCommentSchema)),
  /** Where a line that the task's reviewer cited is in the task's diff. */
  'diff.cited': call(
    { ...task, path: text, line: z.int() },
    z.object({ path: text, line: z.int().nullable() }),
  ),
  'comment.add': call({ ...run, comment: commentSchema.omit({ id: true, taskId: true }) }, done),
  /** A line as the run's diff shows it, for whoever comments with no diff in front of them. */
  'comment.quote': call(
    { ...run, path: text, line: z.int().min(1) },
    commentSchema.pick({ quote: true, at: true }),
  ),
  'comment.remove': call({ ...run, commentId: text }, done),

  /** Whatever the console must not lose: unsaved edits, half-typed text, viewed marks, pane sizes. */
  'draft.get': call(draft, text.nullable()),
  'draft.set': call({ ...draft, value: text.nullable() }, done),
}

/** What only the window can ask. A cancelled dialog answers null. */
export const desktopCalls = {
  'desktop.chooseFolder': call({}, text.nullable()),
  'desktop.chooseFile': call({ kind: z.enum(['spec', 'plan']) }, text.nullable()),
  'desktop.saveFile': call({ name: text, content: text }, text.nullable()),
  'desktop.openWorktree': call(task, done),
  'desktop.openLog': call({ callId: text }, done),
  'desktop.openLink': call({ url: z.url({ protocol: /^https?$/ }) }, done),
  'desktop.copy': call({ text }, done),
  'desktop.openDemo': call({}, done),
}

type Calls = typeof appCalls & typeof desktopCalls
export type AppCall = keyof typeof appCalls
export type CallName = keyof Calls
export type CallInput<Name extends CallName> = z.input<Calls[Name]['input']>
export type CallOutput<Name extends CallName> = z.output<Calls[Name]['output']>

export type Handlers<Names extends CallName> = {
  [Name in Names]: (
    input: z.output<Calls[Name]['input']>,
  ) => CallOutput<Name> | Promise<CallOutput<Name>>
}

/** Errors cross the process boundary as values, since Electron rewords thrown ones. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; message: string }

export type ConsoleEvent =
  | { type: 'update'; update: Update }
  /** A menu item was chosen. */
  | { type: 'action'; id: string }
  /** A notification was clicked. */
  | { type: 'open'; runId: string; taskId: string | null }

/** What the preload offers as `window.downbeat`. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Reply<CallOutput<Name>>>
  subscribe(listener: (event: ConsoleEvent) => void): () => void
  /** The path of a `File` that was dropped on the window. */
  pathOf(file: object): string
  platform: string
}
