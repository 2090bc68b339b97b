import { useMemo } from 'react'
import { parseConstraint, type Constraint } from '../../shared/plan/constraints.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { useDraft } from '../state/use-draft.ts'

/** Kept as changes to the run's list, so that a constraint added from the command line meanwhile stays. */
interface Unsent {
  added: Constraint[]
  removed: string[]
  typed: string
  /** The task that was selected when the typing began, and whether the constraint is for it alone. */
  about: string | null
  only?: boolean
  /** By the text of the question. */
  answers: [string, string][]
}

const NOTHING: Unsent = { added: [], removed: [], typed: '', about: null, answers: [] }

const keyOf = ({ text, protect, taskId }: Constraint): string =>
  JSON.stringify([text, protect, taskId])

export interface Feedback {
  /** The run's constraints, with the changes that have not been sent. */
  constraints: Constraint[]
  /** The one in the text box, if it holds any. */
  pending: Constraint | null
  typed: string
  about: string | null
  type: (text: string, selected: string | null) => void
  /** Narrows the typed constraint to a task, or widens it to the whole plan. */
  scope: (taskId: string, only: boolean) => void
  addPending: () => void
  /** Null removes it. */
  replace: (old: Constraint, next: Constraint | null) => void
  answerTo: (question: Plan['questions'][number]) => string
  setAnswer: (question: string, answer: string) => void
  /** One for each answer that differs from what the plan assumed. */
  changedAnswers: Constraint[]
  /** Forgets what was sent with an approval or a refinement. */
  clear: () => void
}

/** What the conductor has to say about a plan and has not sent yet. It outlives a restart. */
export function useFeedback(runId: string, saved: Constraint[], plan: Plan): Feedback {
  const [unsent, setUnsent] = useDraft(runId, 'plan-feedback', NOTHING)
  const { added, removed, typed, about, only } = unsent
  const update = (fields: Partial<Unsent>): void => setUnsent((last) => ({ ...last, ...fields }))

  const constraints = useMemo(() => {
    const kept = saved.filter((constraint) => !removed.includes(keyOf(constraint)))
    return [
      ...new Map([...kept, ...added].map((constraint) => [keyOf(constraint), constraint])).values(),
    ]
  }, [saved, added, removed])
  const pending = useMemo(() => {
    if (typed.trim() === '') return null
    const constraint = parseConstraint(typed)
    // A protection must never be narrowed merely because a task happened to be selected.
    return { ...constraint, taskId: (only ?? constraint.protect.length === 0) ? about : null }
  }, [typed, about, only])
  const answers = new Map(unsent.answers)

  return {
    constraints,
    pending,
    typed,
    about,
    type: (text, selected) =>
      update(typed === '' ? { typed: text, about: selected, only: undefined } : { typed: text }),
    scope: (taskId, narrow) => update({ about: taskId, only: narrow }),
    addPending() {
      if (pending) update({ added: [...added, pending], typed: '', about: null })
    },
    replace: (old, next) =>
      update({
        added: [...added.filter((other) => keyOf(other) !== keyOf(old)), ...(next ? [next] : [])],
        removed: [...removed, keyOf(old)],
      }),
    answerTo: ({ text, assumed }) => answers.get(text) ?? assumed,
    setAnswer: (question, answer) =>
      update({ answers: [...new Map(answers).set(question, answer)] }),
    changedAnswers: plan.questions.flatMap(({ text, assumed }) => {
      const answer = answers.get(text)?.trim()
      return answer && answer !== assumed
        ? [{ text: `The answer to “${text}” is: ${answer}`, protect: [], taskId: null }]
        : []
    }),
    clear: () => setUnsent(undefined),
  }
}
