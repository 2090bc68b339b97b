import { useState, type ReactNode } from 'react'
import type { PlanView, VersionView } from '../../shared/views/review.ts'
import type { RunView } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { useQuery } from '../state/use-query.ts'
import { Split } from '../ui/split.tsx'
import { ErrorState, Loading } from '../ui/states.tsx'
import { Brief } from './brief.tsx'
import { GraphPage } from './graph-page.tsx'
import { Outcome } from './outcome.tsx'
import { ReviewPanel } from './panel/review-panel.tsx'
import { Planner } from './planner.tsx'
import { Questions } from './questions.tsx'
import { EditBar, Toolbar, type Page } from './toolbar.tsx'
import { useAnswers } from './use-answers.ts'
import { useReview } from './use-review.ts'

export function PlanTab({ run }: { run: RunView }): ReactNode {
  const { data, error, refetch } = useQuery('run.plan', { runId: run.id }, run.planKey)
  if (error) return <ErrorState message={error} onRetry={refetch} />
  if (!data) return <Loading />
  const newest = data.versions.at(-1)
  return newest ? (
    <ReviewScreen key={run.id} run={run} view={data} newest={newest} />
  ) : (
    <Planner run={run} />
  )
}

function ReviewScreen({
  run,
  view,
  newest,
}: {
  run: RunView
  view: PlanView
  newest: VersionView
}): ReactNode {
  const review = useReview(run, view, newest)
  const answers = useAnswers(review)
  useAction('plan.approve', review.loaded && answers.approve.enabled && answers.approve.send)

  // The planner's work comes to the front when it starts, and the graph when it ends.
  const planning = run.status === 'planning' && run.calls.length > 0
  const [chosen, setChosen] = useState<{ page: Page; planning: boolean }>()
  if (chosen && chosen.planning !== planning) setChosen(undefined)
  const page = chosen?.page ?? (planning ? 'planner' : 'graph')
  const turnTo = (next: Page): void => setChosen({ page: next, planning })

  if (!review.loaded) return <Loading />
  return (
    <Split
      id="review"
      label="review panel"
      side="right"
      width={340}
      min={300}
      pane={<ReviewPanel review={review} answers={answers} />}
    >
      {page !== 'planner' && page !== 'outcome' && (
        <Questions review={review} refine={answers.refine} />
      )}
      <Toolbar review={review} page={page} onPage={turnTo} />
      {review.editing && <EditBar review={review} save={answers.save} />}
      {page === 'graph' && <GraphPage review={review} />}
      {page === 'brief' && <Brief review={review} />}
      {page === 'planner' && <Planner run={run} />}
      {page === 'outcome' && <Outcome run={run} view={view} />}
    </Split>
  )
}
