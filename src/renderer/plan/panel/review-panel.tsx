import type { ReactNode } from 'react'
import { useConsole } from '../../state/store.ts'
import type { Answers } from '../use-answers.ts'
import type { Review } from '../use-review.ts'
import { Checked } from './checked.tsx'
import { Constraints } from './constraints.tsx'
import { Decision } from './decision.tsx'
import { Findings, Problems } from './findings.tsx'
import { Forecast } from './forecast.tsx'
import { QuotaForecast } from './quota-forecast.tsx'
import { ScoreHeader } from './score-header.tsx'
import { TaskPanel } from './task-panel.tsx'
import { Versions } from './versions.tsx'

/** The score stays above and the answers below, whether the plan or one task is shown between. */
export function ReviewPanel({ review, answers }: { review: Review; answers: Answers }): ReactNode {
  const node = review.graph.nodes.get(useConsole((state) => state.taskId) ?? '')
  return (
    <aside aria-label="Review" className="flex min-h-0 flex-1 flex-col">
      <ScoreHeader review={review} />
      <div
        key={node?.id}
        className="relative flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 pt-1 pb-4"
      >
        {node ? (
          <TaskPanel review={review} node={node} />
        ) : (
          <>
            <Problems review={review} errors={review.errors} />
            <Versions review={review} />
            <Findings review={review} />
            <Checked review={review} />
            <Forecast review={review} />
            {review.open && review.view.costs && (
              <QuotaForecast review={review} costs={review.view.costs} />
            )}
          </>
        )}
      </div>
      <div className="flex shrink-0 flex-col gap-2.5 border-t px-4 pt-2.5 pb-3.5 empty:hidden">
        <Constraints review={review} task={node?.task} refine={answers.refine} />
        <Decision review={review} answers={answers} />
      </div>
    </aside>
  )
}
