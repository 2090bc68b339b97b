import { z } from 'zod'
import { providerSchema } from '../settings.ts'

/** What a unit of size has cost one agent, a `provider[:model]`, in one role. */
const unitCostSchema = z.object({
  agent: z.string(),
  role: z.enum(['implement', 'review']),
  tokens: z.number(),
  ms: z.number(),
  /** Relative deviations: of one task from the mean, and of one run's mean from another's. */
  spread: z.number(),
  drift: z.number(),
  tasks: z.int(),
  runs: z.int(),
})
export type UnitCost = z.infer<typeof unitCostSchema>

/** How much of one window a token of an agent takes. `error` is relative. */
const windowRateSchema = z.object({
  agent: z.string(),
  window: z.string(),
  percentPerToken: z.number(),
  error: z.number(),
})
export type WindowRate = z.infer<typeof windowRateSchema>

/** Whatever has too little history is left out. */
export const costsSchema = z.object({
  units: z.array(unitCostSchema),
  rates: z.array(windowRateSchema),
})
export type Costs = z.infer<typeof costsSchema>

const rangeSchema = z.object({ low: z.number(), high: z.number() })
export type Range = z.infer<typeof rangeSchema>

const windowSchema = z.object({ provider: providerSchema, name: z.string() })

/** What a plan's tasks and their reviews should take. */
export const predictionSchema = z.object({
  tokens: rangeSchema,
  /** In percent. `left` is null where no reading is newer than the window's last reset. */
  windows: z.array(windowSchema.extend({ share: rangeSchema, left: z.number().nullable() })),
  waits: z.array(z.object({ provider: providerSchema, until: z.number() })),
  endsAt: z.number(),
})
export type Prediction = z.infer<typeof predictionSchema>

/** The forecast as it stood at the run's start, and what has come of it so far. */
export const spendingSchema = z.object({
  predicted: predictionSchema,
  actual: z.object({
    tokens: z.number(),
    /** How far each window rose between the run's readings, with any other use of the account. */
    windows: z.array(windowSchema.extend({ rise: z.number() })),
  }),
})
export type Spending = z.infer<typeof spendingSchema>
