import { z } from 'zod'
import { providerSchema } from '../settings.ts'

export const quotaWindowSchema = z.object({
  /** "5-hour", "weekly". */
  name: z.string(),
  usedPercent: z.number(),
  resetsAt: z.number().nullable(),
})

export const readingSchema = z.object({ at: z.number(), windows: z.array(quotaWindowSchema) })
export type Reading = z.infer<typeof readingSchema>

export const providerViewSchema = z.object({
  provider: providerSchema,
  state: z.enum(['unknown', 'missing', 'signed-out', 'ready', 'limited', 'backing-off', 'billing']),
  /** What is wrong and what to do about it. */
  message: z.string().nullable(),
  until: z.number().nullable(),
  version: z.string().nullable(),
  /** Who pays: "subscription", "API key". */
  payer: z.string().nullable(),
  quota: z.array(quotaWindowSchema),
  quotaReadAt: z.number().nullable(),
})
export type ProviderView = z.infer<typeof providerViewSchema>
