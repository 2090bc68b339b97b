import { z } from 'zod'
import { planSchema } from '../../shared/plan/schema.ts'

/**
 * The plan's shape in the subset of JSON Schema that both CLIs take. Claude refuses draft 2020-12;
 * Codex's server wants every property required, no others allowed, and no defaults.
 */
export const answerSchema: Record<string, unknown> = Object.fromEntries(
  Object.entries(
    z.toJSONSchema(planSchema, {
      target: 'draft-7',
      io: 'output',
      override: ({ jsonSchema }) => delete jsonSchema.default,
    }),
  ).filter(([key]) => key !== '$schema'),
)
