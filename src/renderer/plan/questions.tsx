import { ChevronRight, RotateCcw } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import type { Plan } from '../../shared/plan/schema.ts'
import { count } from '../../shared/wording.ts'
import { useDraft } from '../state/use-draft.ts'
import { Button } from '../ui/button.tsx'
import { Chip } from '../ui/chip.tsx'
import { cx } from '../ui/cx.ts'
import { Textarea } from '../ui/fields.tsx'
import { Prose } from './prose.tsx'
import type { Answer } from './use-answers.ts'
import type { Review } from './use-review.ts'

/** First on the screen, since a wrong assumption makes the rest of the review moot. */
export function Questions({ review, refine }: { review: Review; refine: Answer }): ReactNode {
  const { run, plan, open, editing, replies } = review
  const [wanted, setWanted] = useDraft<boolean | null>(run.id, 'plan-questions-shown', null)
  const shown = wanted ?? (open && !editing)
  const changed = replies.changed.length
  if (plan.questions.length === 0) return null
  return (
    <section
      aria-label="Questions"
      className="@container flex max-h-[36%] shrink-0 flex-col border-b"
    >
      <div className="flex h-9 shrink-0 items-center gap-2 pr-5 pl-4">
        <button
          type="button"
          aria-expanded={shown}
          className="flex h-6 min-w-0 items-center gap-1 rounded font-medium whitespace-nowrap"
          onClick={() => setWanted(!shown)}
        >
          <ChevronRight className={cx('size-3.5 shrink-0 text-dim', shown && 'rotate-90')} />
          {count(plan.questions.length, 'question')}
          <span className="truncate font-normal text-dim">
            · the plan follows {plan.questions.length === 1 ? 'this answer' : 'these answers'}
          </span>
        </button>
        {open && changed > 0 && (
          <Button
            size="sm"
            variant="primary"
            className="ml-auto"
            disabled={!refine.enabled}
            title={refine.obstacle}
            onClick={() => void refine.send()}
          >
            Refine with your {changed === 1 ? 'answer' : 'answers'}
          </Button>
        )}
      </div>
      {shown && (
        <ul
          tabIndex={open ? undefined : 0}
          className="flex flex-col gap-2 overflow-y-auto px-5 pb-3 -outline-offset-2"
        >
          {plan.questions.map((question, index) => (
            <Question key={index} question={question} review={review} refine={refine} />
          ))}
        </ul>
      )}
    </section>
  )
}

function Question({
  question,
  review,
  refine,
}: {
  question: Plan['questions'][number]
  review: Review
  refine: Answer
}): ReactNode {
  const id = useId()
  const { open, replies } = review
  const answer = replies.to(question)
  const changed = answer !== question.assumed
  return (
    <li className="grid items-baseline gap-x-4 gap-y-1 wrap-anywhere @xl:grid-cols-2">
      <span className="flex items-baseline justify-between gap-2">
        <span id={id}>
          <Prose text={question.text} />
        </span>
        {question.answered && !changed && <Chip tone="accent">you answered</Chip>}
      </span>
      {open ? (
        <span className="relative">
          <Textarea
            aria-labelledby={id}
            rows={1}
            className={cx(
              'field-sizing-content rounded-md! py-1! pr-8!',
              changed && 'border-accent',
            )}
            value={answer}
            placeholder={question.assumed}
            onChange={(event) => replies.set(question.text, event.target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
              event.preventDefault()
              if (replies.changed.length > 0 && refine.enabled) void refine.send()
            }}
          />
          {changed && (
            <Button
              variant="quiet"
              size="icon-sm"
              className="absolute top-0.5 right-0.5"
              aria-label="Restore the plan’s answer"
              title="Restore the plan’s answer"
              onClick={() => replies.set(question.text, question.assumed)}
            >
              <RotateCcw />
            </Button>
          )}
        </span>
      ) : (
        <span className="text-dim">
          <Prose text={question.assumed} />
        </span>
      )}
    </li>
  )
}
