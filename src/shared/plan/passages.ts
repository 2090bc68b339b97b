import { z } from 'zod'
import type { Plan } from './schema.ts'

/** A sentence, table row or block of code in a document that the planner converts. */
export const passageSchema = z.object({
  text: z.string(),
  /** Part of a step, which a task must hold. Anything else may stand anywhere in the plan. */
  isStep: z.boolean(),
})
export type Passage = z.infer<typeof passageSchema>

/** Leaves what a faithful copy keeps, whatever becomes of its Markdown, case and punctuation. */
const wording = (text: string): string =>
  ` ${text
    .normalize('NFC')
    .toLowerCase()
    .replace(/\]\([^()\s]*\)/g, ' ')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim()} `

/**
 * A finding for each passage that the plan does not hold word for word. Nothing looser will do:
 * "Add the users table" and "Add the orders table" are as alike as a step and its paraphrase.
 */
export function lostPassages(passages: readonly Passage[], plan: Plan): string[] {
  if (passages.length === 0) return []
  const inTasks = plan.tasks
    .map(({ title, description, acceptance, writes }) =>
      wording([title, description, ...acceptance, ...writes].join('\n')),
    )
    .join('\n')
  const elsewhere = wording(
    [
      plan.title,
      plan.summary,
      ...plan.decisions,
      ...plan.requirements.map(({ text }) => text),
      ...plan.questions.flatMap(({ text, assumed }) => [text, assumed]),
    ].join('\n'),
  )
  return passages
    .filter(({ text, isStep }) => {
      const words = wording(text)
      return !inTasks.includes(words) && (isStep || !elsewhere.includes(words))
    })
    .map(({ text, isStep }) =>
      isStep ? `No task has this step: “${text}”` : `Not in the plan: “${text}”`,
    )
}
