import { useMemo } from 'react'
import { comparePlans, type PlanDiff } from '../../shared/plan/compare.ts'
import type { Constraint } from '../../shared/plan/constraints.ts'
import type { PlanGraph } from '../../shared/plan/graph.ts'
import { KnownPaths, type RepositoryFiles } from '../../shared/plan/known-paths.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import type { Score } from '../../shared/plan/score.ts'
import { followTasks, strayConstraints } from '../../shared/plan/task-constraints.ts'
import { validatePlan, type PlanError } from '../../shared/plan/validate.ts'
import type { PlanView, VersionView } from '../../shared/views/review.ts'
import type { RunView } from '../../shared/views/run.ts'
import { useDraft } from '../state/use-draft.ts'
import { useQuery } from '../state/use-query.ts'
import { assess } from './assess.ts'
import { useEdits, type Edits } from './use-edits.ts'
import { useFeedback, type Feedback } from './use-feedback.ts'
import { useReplies, type Replies } from './use-replies.ts'

/** What the conductor is looking at. It lapses when a new version arrives. */
interface Focus {
  versions: number
  version?: number
  /** Null compares with nothing. */
  baseline?: number | null
  editing?: boolean
}

const NO_FILES: RepositoryFiles = { roots: [], files: [] }

/** Everything that the parts of the Plan tab show, derived once for each edit. */
export interface Review {
  run: RunView
  view: PlanView
  version: VersionView
  /** The version with its unsaved edits, normalised. */
  plan: Plan
  graph: PlanGraph
  score: Score
  errors: PlanError[]
  baseline: VersionView | undefined
  diff: PlanDiff | undefined
  /** The run waits for an answer, and this version can be it. */
  open: boolean
  editing: boolean
  edits: Edits
  feedback: Feedback
  known: KnownPaths
  /** Why the repository's files are not among those known. */
  filesError: string | null
  replies: Replies
  /** The run's constraints, on the tasks of this version. */
  saved: Constraint[]
  /** The constraints whose task this plan does not have. */
  strays: Constraint[]
  loaded: boolean
  show: (version: number) => void
  compareWith: (version: number | null) => void
  /** Goes back to following the run. */
  reset: () => void
  setEditing: (editing: boolean) => void
}

export function useReview(run: RunView, view: PlanView, newest: VersionView): Review {
  const { versions } = view
  const numbered = (number: number | null | undefined): VersionView | undefined =>
    versions.find((candidate) => candidate.number === number)
  const [stored, setFocus, focusLoaded] = useDraft<Focus>(run.id, 'plan-focus', { versions: 0 })
  const fresh = { versions: versions.length }
  const focus: Focus = stored.versions === versions.length ? stored : fresh
  const reviewing = run.reviewId !== null
  const version =
    numbered(focus.version) ??
    numbered(reviewing ? view.current : (view.approved ?? view.current)) ??
    newest
  const open = reviewing && !version.superseded

  const edits = useEdits(run.id, version)
  const unsaved = open && edits.unsaved
  const shown = unsaved ? edits.draft : version.plan
  const { agents } = run.settings
  const { plan, graph, score } = useMemo(() => assess(shown, agents), [shown, agents])

  const current = numbered(view.current) ?? numbered(view.approved) ?? version
  const landed = useMemo(
    () => run.tasks.filter(({ status }) => status === 'landed').map(({ id }) => id),
    [run.tasks],
  )
  const saved = useMemo(
    () => followTasks(view.constraints, current.plan, version.plan, landed),
    [view.constraints, current.plan, version.plan, landed],
  )
  const files = useQuery('run.files', { runId: run.id }, run.planKey)
  const known = useMemo(() => new KnownPaths(files.data ?? NO_FILES, plan), [files.data, plan])
  const feedback = useFeedback(run.id, saved, known)
  const replies = useReplies(run.id, view, version)
  const { constraints, pending } = feedback
  const { protect } = run.commands
  const errors = useMemo(
    () =>
      validatePlan(plan, {
        constraints: pending ? [...constraints, pending] : constraints,
        protect,
      }),
    [plan, constraints, pending, protect],
  )

  const usual = unsaved ? version : reviewing ? numbered(version.basedOn) : undefined
  const baseline = focus.baseline === undefined ? usual : numbered(focus.baseline)
  const diff = useMemo(() => baseline && comparePlans(baseline.plan, plan), [baseline, plan])

  return {
    run,
    view,
    version,
    plan,
    graph,
    score,
    errors,
    baseline,
    diff,
    open,
    editing: open && (unsaved || focus.editing === true),
    edits,
    feedback,
    known,
    filesError: files.error,
    replies,
    saved,
    strays: open ? strayConstraints(constraints, plan, landed) : [],
    loaded: focusLoaded && !files.loading && edits.loaded && feedback.loaded && replies.loaded,
    show: (number) =>
      setFocus({ ...fresh, version: number, editing: edits.editedVersions.includes(number) }),
    reset: () => setFocus(undefined),
    compareWith: (number) => setFocus({ ...focus, baseline: number }),
    setEditing: (editing) =>
      setFocus({
        ...fresh,
        version: focus.version,
        editing,
        baseline: editing ? version.number : undefined,
      }),
  }
}
