import { useMemo } from 'react'
import { parseConstraint, type Constraint } from '../../shared/plan/constraints.ts'
import type { KnownPaths } from '../../shared/plan/known-paths.ts'
import { useDraft } from '../state/use-draft.ts'

/** Kept as changes to the run's list, so that a constraint added from the command line meanwhile stays. */
interface Unsent {
  added: Constraint[]
  removed: string[]
  typed: string
  /** The task that was selected when the typing began, and whether the constraint is for it alone. */
  about: string | null
  only?: boolean
}

const NOTHING: Unsent = { added: [], removed: [], typed: '', about: null }

const keyOf = ({ text, protect, taskId }: Constraint): string =>
  JSON.stringify([text, protect, taskId])

const wordsOf = (constraint: Constraint): string => keyOf({ ...constraint, taskId: null })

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
  /** The box or the list holds words that the run has not been given. */
  hasUnsent: boolean
  loaded: boolean
  /** Forgets what was sent. */
  clear: () => void
}

/** The constraints that the conductor has changed and not sent yet. They outlive a restart. */
export function useFeedback(runId: string, saved: Constraint[], known: KnownPaths): Feedback {
  const [unsent, setUnsent, loaded] = useDraft(runId, 'plan-feedback', NOTHING)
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
    const constraint = parseConstraint(typed, known)
    // A protection must never be narrowed merely because a task happened to be selected.
    return { ...constraint, taskId: (only ?? constraint.protect.length === 0) ? about : null }
  }, [typed, about, only, known])
  // Moving a constraint to another task adds no words, so it can go with an approval.
  const sent = new Set(saved.map(wordsOf))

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
    hasUnsent: pending !== null || added.some((one) => !sent.has(wordsOf(one))),
    loaded,
    clear: () => setUnsent(undefined),
  }
}
