import { X } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import {
  ADVICE,
  describeProtection,
  protectsAFile,
  type Constraint,
} from '../../../shared/plan/constraints.ts'
import type { PlanTask } from '../../../shared/plan/schema.ts'
import { visible } from '../../../shared/visible.ts'
import { useAction } from '../../actions/use-action.ts'
import { Button } from '../../ui/button.tsx'
import { Chip } from '../../ui/chip.tsx'
import { Checkbox, Textarea } from '../../ui/fields.tsx'
import { Section } from '../../ui/section.tsx'
import { Prose } from '../prose.tsx'
import type { Answer } from '../use-answers.ts'
import type { Review } from '../use-review.ts'
import { ConstraintDialog } from './constraint-dialog.tsx'
import { StrayConstraint } from './stray-constraint.tsx'

interface ConstraintsProps {
  review: Review
  /** The selected task, which a new constraint may be about. */
  task: PlanTask | undefined
  refine: Answer
}

export function Constraints({ review, task, refine }: ConstraintsProps): ReactNode {
  const { open, feedback, graph, strays, known, filesError } = review
  const { constraints, pending, typed } = feedback
  const [edited, setEdited] = useState<Constraint | null>(null)
  const box = useRef<HTMLTextAreaElement>(null)
  useAction('plan.constrain', open && (() => box.current?.focus()))
  const titleOf = (id: string): string => visible(graph.nodes.get(id)?.task.title ?? id)
  // What is half typed stays about its own task when another is selected.
  const subject = feedback.about ?? task?.id

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    const modified = event.ctrlKey || event.metaKey
    event.preventDefault()
    if (!modified) feedback.addPending()
    else if (feedback.hasUnsent && refine.enabled) void refine.send()
  }

  if (!open && constraints.length === 0) return null
  return (
    <Section title="Constraints">
      {constraints.length > 0 && (
        <ul
          tabIndex={open ? undefined : 0}
          className="flex max-h-[18vh] flex-col gap-1 overflow-y-auto"
        >
          {constraints.map((constraint, index) => {
            const text =
              (constraint.taskId === null ? '' : `${titleOf(constraint.taskId)}: `) +
              visible(constraint.text)
            const enforced = constraint.protect.length > 0
            const tone = protectsAFile(constraint, known) ? 'done' : 'waiting'
            const protection = describeProtection(constraint, filesError ? null : known)
            return (
              <li
                key={index}
                className="flex shrink-0 items-center rounded-lg border bg-card pr-0.5"
              >
                <button
                  type="button"
                  disabled={!open}
                  title={`${text}\n${protection.replaceAll('`', '')}`}
                  className="grid min-h-7 min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-2 rounded-lg py-1 pr-1 pl-2.5 text-left -outline-offset-2"
                  onClick={() => setEdited(constraint)}
                >
                  <span className="truncate">{text}</span>
                  <Chip tone={enforced ? tone : 'dim'}>{enforced ? 'enforced' : 'advice'}</Chip>
                  {protection !== ADVICE && (
                    <span className="col-span-2 text-sm text-dim">
                      <Prose text={protection} />
                    </span>
                  )}
                </button>
                {open && (
                  <Button
                    variant="quiet"
                    size="icon-sm"
                    aria-label={`Remove the constraint ${text}`}
                    onClick={() => feedback.replace(constraint, null)}
                  >
                    <X />
                  </Button>
                )}
              </li>
            )
          })}
        </ul>
      )}
      {strays[0] && <StrayConstraint review={review} constraint={strays[0]} />}
      {open && (
        <Textarea
          ref={box}
          aria-label="New constraint"
          placeholder={`Tell the planner what to change${task ? ' in this task' : ''}…`}
          className="field-sizing-content max-h-24 [@media(height>=800px)]:min-h-14"
          value={typed}
          onChange={({ target }) => feedback.type(target.value, task?.id ?? null)}
          onKeyDown={onKeyDown}
        />
      )}
      {open && pending && (
        <p role="status" className="text-sm text-dim">
          <Prose text={describeProtection(pending, known)} />{' '}
          {filesError && `The repository's files could not be read. ${filesError} `}
          Enter adds it to the list.
        </p>
      )}
      {open && pending && subject !== undefined && (
        <Checkbox
          className="text-sm"
          label={`Only for “${titleOf(subject)}”`}
          checked={pending.taskId !== null}
          onChange={(only) => feedback.scope(subject, only)}
        />
      )}
      {edited && (
        <ConstraintDialog
          constraint={edited}
          known={known}
          onSave={(next) => feedback.replace(edited, next)}
          onClose={() => setEdited(null)}
        />
      )}
    </Section>
  )
}
