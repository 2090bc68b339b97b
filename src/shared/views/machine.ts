import { z } from 'zod'

/** A running machine's own table, with the path that the run has taken through it. */
export const machineViewSchema = z.object({
  start: z.string(),
  current: z.string(),
  tone: z.enum(['active', 'waiting', 'done', 'broken', 'stopped']),
  states: z.array(
    z.object({
      name: z.string(),
      visits: z.int(),
      /** The run's settings have turned this step off, or it had nothing to do. */
      off: z.boolean().optional(),
    }),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), label: z.string(), taken: z.int() })),
})
export type MachineView = z.infer<typeof machineViewSchema>
