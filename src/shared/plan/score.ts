import { z } from 'zod'

const findingSchema = z.object({
  kind: z.enum(['idle-slots', 'dependencies', 'shared-files', 'dropped-dependency']),
  /** Points that this costs. Those of all findings add up to 100 minus the score. */
  points: z.number(),
  message: z.string(),
  taskIds: z.array(z.string()),
})
export type Finding = z.infer<typeof findingSchema>

export const scoreSchema = z.object({
  parallelizationScore: z.number(),
  agents: z.number(),
  /** W: one agent's time, in size weights. */
  work: z.number(),
  /** T: the simulated time with `agents` agents. */
  time: z.number(),
  /** I: the best conceivable time. */
  ideal: z.number(),
  waves: z.array(z.array(z.string())),
  criticalPath: z.array(z.string()),
  findings: z.array(findingSchema),
})
export type Score = z.infer<typeof scoreSchema>
