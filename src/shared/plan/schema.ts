import { z } from 'zod'

export const sizeSchema = z.enum(['S', 'M', 'L'])
export type Size = z.infer<typeof sizeSchema>

export const SIZE_WEIGHTS: Record<Size, number> = { S: 1, M: 2, L: 4 }

const texts = z.array(z.string()).default([])

const planTaskSchema = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string().default(''),
  size: sizeSchema.default('M'),
  dependsOn: texts,
  /** Paths, folders or globs that the task may change. */
  writes: texts,
  /** Paths, folders or globs whose new content the task needs. */
  reads: texts,
  covers: texts,
  acceptance: texts,
  /** `provider[:model]`, or null for the run's default. */
  agent: z.string().nullable().default(null),
})
export type PlanTask = z.infer<typeof planTaskSchema>

export const questionSchema = z.object({
  text: z.string(),
  assumed: z.string(),
  /** `assumed` is a person's answer, which no planner may change. */
  answered: z.boolean().optional(),
})

/**
 * The shape of a plan and nothing more, so that a half-edited draft can be stored and sent.
 * `validatePlan` says whether it can run.
 */
export const planSchema = z.object({
  title: z.string().default(''),
  summary: z.string().default(''),
  requirements: z.array(z.object({ id: z.string(), text: z.string() })).default([]),
  questions: z.array(questionSchema).default([]),
  decisions: texts,
  tasks: z.array(planTaskSchema),
})
export type Plan = z.infer<typeof planSchema>
