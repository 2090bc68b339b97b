import type { ReactNode } from 'react'
import type { PlanTask } from '../../../shared/plan/schema.ts'
import type { PlanError } from '../../../shared/plan/validate.ts'
import { Section } from '../../ui/section.tsx'
import { Fact, Prose } from '../prose.tsx'
import type { Review } from '../use-review.ts'

const MOST_SHOWN = 12

const tasksOf = ({ graph }: Review, ids: readonly string[]): PlanTask[] =>
  ids.flatMap((id) => graph.nodes.get(id)?.task ?? [])

function More({ of }: { of: readonly unknown[] }): ReactNode {
  return of.length > MOST_SHOWN && <p className="text-dim">and {of.length - MOST_SHOWN} more</p>
}

export function Problems({ review, errors }: { review: Review; errors: PlanError[] }): ReactNode {
  if (errors.length === 0) return null
  return (
    <div role="alert" className="rounded-lg border border-failed/50 px-2.5 py-2">
      <ul className="flex flex-col gap-1">
        {errors.slice(0, MOST_SHOWN).map(({ message, taskIds }, index) => (
          <Fact key={index} glyph="failed">
            <Prose text={message} tasks={tasksOf(review, taskIds)} />
          </Fact>
        ))}
      </ul>
      <More of={errors} />
    </div>
  )
}

export function Findings({ review }: { review: Review }): ReactNode {
  const { findings } = review.score
  if (findings.length === 0) return null
  return (
    <Section title="What costs points">
      <ul className="flex flex-col gap-1.5">
        {findings.slice(0, MOST_SHOWN).map(({ points, message, taskIds }, index) => (
          <li key={index} className="flex gap-1.5">
            <span className="min-w-7 shrink-0 font-semibold text-waiting tabular-nums">
              {points > 0 ? `−${points}` : '0'}
            </span>
            <span className="min-w-0 wrap-anywhere">
              <Prose text={message} tasks={tasksOf(review, taskIds)} />
            </span>
          </li>
        ))}
      </ul>
      <More of={findings} />
    </Section>
  )
}
