import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Plan } from '../../shared/plan/schema.ts'
import { visible } from '../../shared/visible.ts'
import { Button } from '../ui/button.tsx'
import { Chip } from '../ui/chip.tsx'
import { Textarea } from '../ui/fields.tsx'
import { Section } from '../ui/section.tsx'
import { freshId, removeRequirement } from './edits.ts'
import { Prose, TaskLink } from './prose.tsx'
import type { Review } from './use-review.ts'

const MOST_LINKED = 8

/** What the plan says beside its tasks: its summary, requirements and decisions. */
export function Brief({ review }: { review: Review }): ReactNode {
  const { editing, edits } = review
  const plan = editing ? edits.draft : review.plan
  const change = (fields: Partial<Plan>, field?: string): void =>
    edits.apply({ ...plan, ...fields }, field)
  const { summary, requirements, decisions } = plan
  const adder = (label: string, fields: () => Partial<Plan>): ReactNode =>
    editing && (
      <Button size="sm" className="self-start" onClick={() => change(fields())}>
        <Plus />
        {label}
      </Button>
    )

  return (
    <div
      role="region"
      aria-label="Requirements and decisions"
      tabIndex={0}
      className="mt-2 min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <div className="flex max-w-3xl flex-col gap-5 px-5 pt-2 pb-5 wrap-anywhere">
        {(summary || editing) && (
          <Section title="Summary">
            <Text
              label="Summary"
              text={summary}
              editing={editing}
              onChange={(text) => change({ summary: text }, 'summary')}
            />
          </Section>
        )}
        <Section title="Requirements">
          {requirements.length === 0 && (
            <p className="text-dim">This plan lists no requirements.</p>
          )}
          <ul className="flex flex-col gap-2.5">
            {requirements.map(({ id, text }, index) => (
              <li key={id} className="flex items-baseline gap-2">
                <span className="min-w-7 shrink-0 font-mono text-sm text-dim">{visible(id)}</span>
                <div className="flex min-w-0 flex-1 flex-col gap-0.5">
                  <Text
                    label={`Requirement ${id}`}
                    text={text}
                    editing={editing}
                    onChange={(next) =>
                      change(
                        { requirements: requirements.with(index, { id, text: next }) },
                        `requirement ${id}`,
                      )
                    }
                    onRemove={() => edits.apply(removeRequirement(plan, id))}
                  />
                  <CoveredBy plan={review.plan} requirement={id} />
                </div>
              </li>
            ))}
          </ul>
          {adder('Add requirement', () => ({
            requirements: [
              ...requirements,
              {
                id: freshId(
                  'R',
                  requirements.map(({ id }) => id),
                ),
                text: '',
              },
            ],
          }))}
        </Section>
        <Section title="Decisions that all tasks share">
          {decisions.length === 0 && <p className="text-dim">This plan fixes no decisions.</p>}
          <ul
            className={
              editing
                ? 'flex flex-col gap-1.5'
                : 'flex list-disc flex-col gap-1.5 pl-4 marker:text-dim'
            }
          >
            {decisions.map((decision, index) => (
              <li key={index}>
                <Text
                  label={`Decision ${index + 1}`}
                  text={decision}
                  editing={editing}
                  onChange={(next) =>
                    change({ decisions: decisions.with(index, next) }, `decision ${index}`)
                  }
                  onRemove={() => change({ decisions: decisions.toSpliced(index, 1) })}
                />
              </li>
            ))}
          </ul>
          {adder('Add decision', () => ({ decisions: [...decisions, ''] }))}
        </Section>
      </div>
    </div>
  )
}

interface TextProps {
  label: string
  text: string
  editing: boolean
  onChange: (text: string) => void
  onRemove?: () => void
}

function Text({ label, text, editing, onChange, onRemove }: TextProps): ReactNode {
  if (!editing)
    return (
      <p className="whitespace-pre-wrap">
        <Prose text={text} />
      </p>
    )
  return (
    <div className="flex items-start gap-1">
      <Textarea
        aria-label={label}
        // An empty entry of a list has just been added.
        autoFocus={onRemove && text === ''}
        className="field-sizing-content py-1!"
        value={text}
        onChange={({ target }) => onChange(target.value)}
      />
      {onRemove && (
        <Button variant="quiet" size="icon" aria-label={`Remove ${label}`} onClick={onRemove}>
          <X />
        </Button>
      )}
    </div>
  )
}

function CoveredBy({ plan, requirement }: { plan: Plan; requirement: string }): ReactNode {
  const tasks = plan.tasks.filter(({ covers }) => covers.includes(requirement))
  if (tasks.length === 0)
    return (
      <Chip tone="waiting" className="self-start">
        no task covers this
      </Chip>
    )
  return (
    <p className="flex flex-wrap gap-x-3 text-sm text-dim">
      {tasks.slice(0, MOST_LINKED).map((task) => (
        <TaskLink key={task.id} task={task} />
      ))}
      {tasks.length > MOST_LINKED && `and ${tasks.length - MOST_LINKED} more`}
    </p>
  )
}
