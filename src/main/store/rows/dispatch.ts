import { z } from 'zod'
import { checkViewSchema } from '../../../shared/views/task.ts'

const hindranceSchema = z.object({ title: z.string(), detail: z.string() })
export type Hindrance = z.infer<typeof hindranceSchema>

/** A request for checks that is with the workers. It is written first, so that a restart finds the job and its refs. */
export const dispatchRowSchema = z.object({
  id: z.string(),
  runId: z.string(),
  key: z.string(),
  commit: z.string(),
  commands: z.array(z.string()),
  exhaustive: z.boolean(),
  once: z.boolean(),
  confined: z.boolean(),
  stage: checkViewSchema.shape.stage,
  tasks: z.array(z.string()),

  temporal: z.string(),
  remote: z.string().nullable(),
  pushed: z.enum(['no', 'perhaps', 'yes']),
  /** A job that has ended with no verdict is sent again under the next number. */
  round: z.int(),
  /** Temporal's count of the workers that have had the job. Null while none has it. */
  attempt: z.int().nullable(),
  /** The rows of that worker's commands. */
  checks: z.array(z.string()),
  hindrance: hindranceSchema.nullable(),
  /** Since when one thing or another has been in its way. */
  hinderedAt: z.number().nullable().default(null),
  /** Only its refs are left to remove. */
  over: z.boolean(),
})
export type DispatchRow = z.infer<typeof dispatchRowSchema>
