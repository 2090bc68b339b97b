import { z } from 'zod'
import { commandsSchema } from '../../shared/views/repository.ts'
import { checkViewSchema } from '../../shared/views/task.ts'
import { commandFailureSchema } from '../store/rows/run.ts'

/** What Downbeat and a worker say to each other. A payload holds at most 2 MiB, so commits go by git. */

export const ACTIVITY = 'check'

/** For the files that travel, and for what the checks rewrote. Base64 adds a third. */
export const MAX_CARGO_BYTES = 768 * 1024

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/)

export const jobSchema = z.object({
  runId: z.string(),
  /** The remote has `commit` and `base` under these names below it. */
  refs: z.string().regex(/^refs\/downbeat\/\w+\/checks\/\w+$/),
  commit: objectId,
  /** No agent wrote it, so it is what says which hosts the sandbox opens. */
  base: objectId,
  commands: z.array(z.string()),
  stage: checkViewSchema.shape.stage,
  exhaustive: z.boolean(),
  once: z.boolean(),
  project: commandsSchema.pick({
    setup: true,
    teardown: true,
    env: true,
    caches: true,
    sandbox: true,
  }),
  confined: z.boolean(),
  timeoutMinutes: z.number().positive(),
  files: z.array(z.object({ path: z.string(), executable: z.boolean(), content: z.base64() })),
  /** What the user's checkout has. A worker that cannot have the same gives no verdict. */
  lfs: z.boolean().default(false),
  submodules: z.array(z.string()).default([]),
})
export type Job = z.infer<typeof jobSchema>

/** The commands so far, each with the end of its output. It is the heartbeat. */
export const progressSchema = z.object({
  worker: z.string(),
  attempt: z.int(),
  checks: z.array(checkViewSchema.extend({ id: z.uuid(), output: z.string() })),
})
export type Progress = z.infer<typeof progressSchema>

const verdictSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('passed'),
    /** The pack has the objects that the commit lacks. It is null if they cannot be sent. */
    rewritten: z.object({ tree: objectId, pack: z.base64().nullable() }).nullable(),
  }),
  z.object({
    kind: z.literal('failed'),
    failure: commandFailureSchema,
    more: z.array(commandFailureSchema).optional(),
  }),
  /** A fault of the worker, which says nothing of the code. */
  z.object({ kind: z.literal('unable'), reason: z.string() }),
])
export type Verdict = z.infer<typeof verdictSchema>

export const outcomeSchema = progressSchema.extend({ verdict: verdictSchema })
export type Outcome = z.infer<typeof outcomeSchema>
