import { z } from 'zod'
import { planSchema, questionSchema } from '../../shared/plan/schema.ts'

const draftSchema = planSchema.extend({
  questions: z.array(questionSchema.omit({ answered: true })),
})

/**
 * The plan's shape in the subset of JSON Schema that both CLIs take. Claude refuses draft 2020-12;
 * Codex's server wants every property required, no others allowed, and no defaults.
 */
export const answerSchema: Record<string, unknown> = Object.fromEntries(
  Object.entries(
    z.toJSONSchema(draftSchema, {
      target: 'draft-7',
      io: 'output',
      override: ({ jsonSchema }) => delete jsonSchema.default,
    }),
  ).filter(([key]) => key !== '$schema'),
)
