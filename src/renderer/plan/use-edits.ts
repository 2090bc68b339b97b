import { create } from 'zustand'
import type { Plan } from '../../shared/plan/schema.ts'
import type { VersionView } from '../../shared/views/review.ts'
import { useDraft } from '../state/use-draft.ts'
import { samePlan } from './edits.ts'

const MOST_UNDONE = 200

interface History {
  past: Plan[]
  future: Plan[]
  /** The field of the last edit. Typing on in it is the same step. */
  field?: string
}

/** Outside React, so that a look at another tab or run loses no undo. */
const useHistories = create<Record<string, History | undefined>>(() => ({}))

export interface Edits {
  /** As typed, with its blank lines and spaces. */
  draft: Plan
  unsaved: boolean
  /** The numbers of all versions with unsaved edits. */
  editedVersions: number[]
  loaded: boolean
  apply: (plan: Plan, field?: string) => void
  undo: (() => void) | false
  redo: (() => void) | false
  /** Forgets the edits and their history, once they are saved. */
  clear: () => void
}

/** The unsaved edits of one version. They outlive a restart, after which they undo as one step. */
export function useEdits(runId: string, version: VersionView): Edits {
  const [drafts, setDrafts, loaded] = useDraft<Record<number, Plan | undefined>>(
    runId,
    'plan-edits',
    {},
  )
  const key = `${runId} ${version.number}`
  const stored = drafts[version.number]
  const draft = stored ?? version.plan
  const { past, future, field } = useHistories((all) => all[key]) ?? {
    past: stored ? [version.plan] : [],
    future: [],
  }

  function move(plan: Plan, history: History): void {
    const unchanged = samePlan(plan, version.plan)
    useHistories.setState({ [key]: history })
    setDrafts((all) => ({ ...all, [version.number]: unchanged ? undefined : plan }))
  }

  const [previous, next] = [past.at(-1), future.at(-1)]
  return {
    draft,
    unsaved: stored !== undefined,
    editedVersions: Object.keys(drafts)
      .map(Number)
      .filter((number) => drafts[number]),
    loaded,
    apply(plan, typedIn) {
      if (plan === draft) return
      const sameStep = typedIn !== undefined && typedIn === field
      move(plan, {
        past: sameStep ? past : [...past, draft].slice(-MOST_UNDONE),
        future: [],
        field: typedIn,
      })
    },
    undo:
      previous !== undefined &&
      (() => move(previous, { past: past.slice(0, -1), future: [...future, draft] })),
    redo:
      next !== undefined &&
      (() => move(next, { past: [...past, draft], future: future.slice(0, -1) })),
    clear: () => move(version.plan, { past: [], future: [] }),
  }
}
