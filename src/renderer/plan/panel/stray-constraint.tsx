import { useState, type ReactNode } from 'react'
import type { Constraint } from '../../../shared/plan/constraints.ts'
import { visible } from '../../../shared/visible.ts'
import { Button } from '../../ui/button.tsx'
import { Select } from '../../ui/select.tsx'
import type { Review } from '../use-review.ts'

/** Asks where a constraint belongs, now that the plan no longer has its task. */
export function StrayConstraint({
  review: { plan, feedback },
  constraint,
}: {
  review: Review
  constraint: Constraint
}): ReactNode {
  const [taskId, setTaskId] = useState<string | null>(null)
  return (
    <div className="flex flex-col gap-1.5 rounded-lg border border-waiting/50 p-2">
      <p className="line-clamp-3 text-sm wrap-anywhere">
        “{visible(constraint.text)}” was for a task that is not in this version.
      </p>
      <div className="flex gap-1.5">
        <Select
          aria-label="Where the constraint belongs"
          className="flex-1"
          value={taskId}
          options={[
            { value: null, label: 'Every task' },
            ...plan.tasks.map(({ id, title }) => ({ value: id, label: visible(title) })),
          ]}
          onChange={setTaskId}
        />
        <Button onClick={() => feedback.replace(constraint, { ...constraint, taskId })}>
          Move it
        </Button>
      </div>
    </div>
  )
}
