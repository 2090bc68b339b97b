import { z } from 'zod'
import type { Constraint } from './constraints.ts'
import type { Plan } from './schema.ts'

/** A person's answer to one of a plan's questions, which it names by its text. */
export const answerSchema = z.object({ question: z.string(), answer: z.string().trim().min(1) })
export type Answer = z.infer<typeof answerSchema>

type Question = Plan['questions'][number]

/** The answers that a person gave for this plan, with each newer one in place of the earlier. */
export function answersOf(plan: Plan | undefined, newer: readonly Answer[] = []): Answer[] {
  const given = (plan?.questions ?? [])
    .filter(({ answered }) => answered)
    .map(({ text, assumed }) => ({ question: text, answer: assumed }))
  return [...new Map([...given, ...newer].map((one) => [one.question, one])).values()]
}

/**
 * Makes a planner's plan hold exactly these answers, word for word, also where it has changed,
 * reworded or dropped their questions. Agents read a question's answer there and nowhere else.
 */
export function withAnswers(plan: Plan, answers: readonly Answer[], before?: Plan): Plan {
  const questions: Question[] = plan.questions.map(({ text, assumed }) => ({ text, assumed }))
  const known = new Set(before?.questions.map(({ text }) => text))
  for (const { question, answer } of answers) {
    const same = questions.findIndex(({ text }) => text === question)
    const reworded = questions.findIndex(
      ({ text, assumed, answered }) =>
        !answered && !known.has(text) && assumed === answer && isRewording(question, text),
    )
    const at = [same, reworded].find((index) => index >= 0) ?? questions.length
    questions[at] = { text: question, assumed: answer, answered: true }
  }
  return { ...plan, questions }
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))

function isRewording(one: string, other: string): boolean {
  const [these, those] = [wordsOf(one), wordsOf(other)]
  const shared = [...these].filter((word) => those.has(word))
  return shared.length > new Set([...these, ...those]).size / 2
}

const questionIn = ({ text }: Constraint): string | undefined =>
  /^The answer to “(.+?)” is: /s.exec(text)?.[1]

/** Version 0.1.0 stored each answer as a constraint. Of those, only a question's last word is kept. */
export const withoutReplacedAnswers = (
  constraints: readonly Constraint[],
  newer: readonly Answer[] = [],
): Constraint[] =>
  constraints.filter((constraint, index) => {
    const asked = questionIn(constraint)
    if (asked === undefined) return true
    const later = constraints.slice(index + 1).map(questionIn)
    return ![...later, ...newer.map(({ question }) => question)].includes(asked)
  })
