import { z } from 'zod'

export const constraintSchema = z.object({
  text: z.string(),
  /** Globs that no task may change. Empty when the constraint is advice. */
  protect: z.array(z.string()),
  /** The task that the constraint is about, or null for the whole plan. */
  taskId: z.string().nullable(),
})
export type Constraint = z.infer<typeof constraintSchema>
