import { z } from 'zod'
import { holdSchema } from '../../../shared/views/task.ts'
import { commandFailureSchema } from './run.ts'

/** Why a task goes to repair. */
export const taskFailureSchema = z.object({
  kind: z.enum([
    'check',
    'protected',
    'markers',
    'hazard',
    'conflict',
    'together',
    'unproven',
    'review',
    'attention',
  ]),
  summary: z.string(),
  /** The particulars, for the agent. */
  items: z.array(z.string()).optional(),
  command: commandFailureSchema.optional(),
})
export type TaskFailure = z.infer<typeof taskFailureSchema>

/** `afresh`: the next attempt has none of that one's work. */
const endingSchema = z.object({ summary: z.string(), afresh: z.boolean().optional() })

export const changeSchema = z.object({ from: z.string(), commit: z.string() })

const undoingSchema = z.object({
  how: z.enum(['undo', 'revert', 'reset']),
  /** The run's head when it last had the work. */
  was: z.string(),
  /** The id of the task that a person undid, if this one only depended on it. */
  with: z.string().nullable(),
})
export type Undoing = z.infer<typeof undoingSchema>

/** The task was in a batch that failed, and has not been cleared. */
const suspicionSchema = z.object({
  failure: commandFailureSchema,
  /** What failed, and the head that it was stacked on. */
  tree: z.string(),
  head: z.string(),
  /** The output names a file that it changed. */
  named: z.boolean(),
})
export type Suspicion = z.infer<typeof suspicionSchema>

const open = {
  hold: holdSchema.optional(),
  /** A person has done the work, so it goes to the gate with no agent call. */
  handedBack: z.boolean(),
  /** How the attempt before this one ended. */
  after: endingSchema.optional(),
}

/** A worktree that a person has taken over stays theirs, whatever becomes of its task. */
const closed = { hold: holdSchema.extend({ kind: z.literal('taken-over') }).optional() }

export const taskStateSchema = z.discriminatedUnion('is', [
  z.strictObject({ is: z.literal('queued'), ...open }),
  /** `returned`: why the merge queue sent it back. */
  z.strictObject({ is: z.literal('working'), ...open, returned: taskFailureSchema.optional() }),
  z.strictObject({
    is: z.literal('landing'),
    since: z.number(),
    /** The tree that it is being checked in, so that a restart makes the same batch. */
    batch: z.string().optional(),
    suspicion: suspicionSchema.optional(),
    /** Only earlier versions wrote it. */
    alone: z.boolean().optional(),
  }),
  z.strictObject({
    is: z.literal('landed'),
    /** Null where a person accepted that nothing needed changing. */
    change: changeSchema.nullable(),
    ...closed,
  }),
  /** It landed, and its work has since been taken off the branch. */
  z.strictObject({
    is: z.literal('undone'),
    change: changeSchema.nullable(),
    ...undoingSchema.shape,
    ...closed,
  }),
  z.strictObject({ is: z.literal('failed'), failure: endingSchema }),
  /** `dropped`: a later plan has taken its place. */
  z.strictObject({ is: z.enum(['skipped', 'dropped']), ...closed }),
])
export type TaskState = z.infer<typeof taskStateSchema>
