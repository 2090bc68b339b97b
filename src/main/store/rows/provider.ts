import { z } from 'zod'
import { providerSchema } from '../../../shared/settings.ts'
import { quotaWindowSchema } from '../../../shared/views/provider.ts'

export const providerRowSchema = z.object({
  id: providerSchema,
  /** Null until the CLI has been looked for. */
  status: z
    .object({
      found: z.boolean(),
      signedIn: z.boolean(),
      version: z.string().nullable(),
      problem: z.string().nullable(),
    })
    .nullable(),
  payer: z.string().nullable(),
  quota: z.array(quotaWindowSchema),
  quotaReadAt: z.number().nullable(),
  lastStartAt: z.number(),
  reopenedAt: z.number(),
  /** The owners of each run's latest calls, if they all failed before the model said anything. */
  failedAtOnce: z.array(z.string()),
})
export type ProviderRow = z.infer<typeof providerRowSchema>

/** Why no call may go to a provider, or to one of its models. */
export const blockRowSchema = z.object({
  id: z.string(),
  /** Null for all runs. A fault of one run, or a key in its repository, is no reason to stop the others. */
  runId: z.string().nullable().default(null),
  provider: providerSchema,
  /** A model family such as `opus`, or null for the whole provider. */
  family: z.string().nullable(),
  /** The agents that ran into it. A CLI's default model has no name to match with `family`. */
  agents: z.array(z.string()),
  cause: z.enum(['limit', 'fault', 'sign-in', 'billing', 'breaker']),
  message: z.string(),
  window: z.string().nullable(),
  /** When the provider said that the limit ends. */
  resetsAt: z.number().nullable(),
  /** When one call is let through. Null waits for a person. */
  probeAt: z.number().nullable(),
  /** A person has asked for a probe. */
  asked: z.boolean(),
  /** A probe that a person asked for was refused. */
  stillHolds: z.boolean(),
  strikes: z.int(),
})
export type BlockRow = z.infer<typeof blockRowSchema>
