import { z } from 'zod'

/** How a repository writes the subjects of its commits. */
export const logStyleSchema = z.object({
  /** `feat(api): …`, `api: …`, `[api] …`, `SHOP-12 …`, or nothing before the words. */
  prefix: z.enum(['conventional', 'area', 'bracket', 'ticket', 'none']),
  /** The scopes or areas in use, the commonest first. */
  areas: z.array(z.string()),
  /** Whether nearly every subject has a scope. */
  needsArea: z.boolean(),
  /** The keys of its tickets, such as `SHOP`. */
  projects: z.array(z.string()),
  /** Where a subject names its ticket, such as `[{ticket}] {subject}`. */
  ticketForm: z.string().nullable(),
  /** Of the first word. Null where the log does not tell. */
  capital: z.boolean().nullable(),
  fullStop: z.boolean(),
})
export type LogStyle = z.infer<typeof logStyleSchema>

export const templatesSchema = z.object({
  branch: z.string().optional(),
  commit: z.string().optional(),
})
export type Templates = z.infer<typeof templatesSchema>

/** What a run's branch and its tasks' commits are named by. It is frozen when the run starts. */
export const namingSchema = templatesSchema.extend({
  style: logStyleSchema,
  ticket: z.string().nullable(),
})
export type Naming = z.infer<typeof namingSchema>
