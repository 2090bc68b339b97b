import { InvalidArgumentError } from 'commander'
import { InputError } from '../../shared/input-error.ts'
import type { Answer } from '../../shared/plan/answers.ts'
import { type Constraint, parseConstraint, protectsAFile } from '../../shared/plan/constraints.ts'
import { KnownPaths, type RepositoryFiles } from '../../shared/plan/known-paths.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { count } from '../../shared/wording.ts'

// What a person says about a plan on the command line. Numbers are those that `plan` prints.

export interface NumberedAnswer {
  number: number
  answer: string
}

export function numberedAnswers(text: string, earlier: NumberedAnswer[] = []): NumberedAnswer[] {
  const [, number, answer] = /^(\d+)\s*=\s*(\S.*)$/s.exec(text.trim()) ?? []
  if (answer === undefined)
    throw new InvalidArgumentError('Give the number of a question and your answer, as in 1="500".')
  return [...earlier, { number: Number(number), answer }]
}

function numbered<Item>(items: readonly Item[], number: number, noun: string): Item {
  const item = items[number - 1]
  if (item !== undefined) return item
  throw new InputError(`There is no ${noun} ${number}: the plan has ${count(items.length, noun)}.`)
}

export const answersTo = ({ questions }: Plan, given: NumberedAnswer[] = []): Answer[] =>
  given.map(({ number, answer }) => ({
    question: numbered(questions, number, 'question').text,
    answer,
  }))

export interface ConstraintOptions {
  task?: string
  move?: number
  drop?: number
}

/** The list after a command. What it adds or moves is for `task`, or else for the whole plan. */
export function changedConstraints(
  earlier: Constraint[],
  plan: Plan,
  files: RepositoryFiles,
  texts: string[],
  { task, move, drop }: ConstraintOptions,
): Constraint[] {
  if (texts.some((text) => text.trim() === '')) throw new InputError('A constraint is empty.')
  if (task !== undefined && !plan.tasks.some(({ id }) => id === task))
    throw new InputError(`The plan has no task "${task}".`)
  const taskId = task ?? null
  const [moved, dropped] = [move, drop].map((at) => at && numbered(earlier, at, 'constraint'))
  const kept = earlier
    .filter((one) => one !== dropped)
    .map((one) => (one === moved ? { ...one, taskId } : one))
  // Single words are one sentence that was typed without quotes.
  const unquoted = texts.length > 1 && !texts.some((text) => /\s/.test(text))
  const known = new KnownPaths(files, plan)
  const typed = (unquoted ? [texts.join(' ')] : texts).map((text) =>
    parseConstraint(text, known, taskId),
  )
  const twinIn = (list: Constraint[], one: Constraint): Constraint | undefined =>
    list.find((other) => other.text === one.text && other.taskId === one.taskId)
  // Saying it again resolves anew one that protected nothing.
  const renewed = kept.map((old) => {
    const again = twinIn(typed, old)
    return again && protectsAFile(again, known) && !protectsAFile(old, known) ? again : old
  })
  return [...renewed, ...typed.filter((one) => !twinIn(kept, one))]
}
