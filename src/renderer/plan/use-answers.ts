import { validatePlan, whyInvalid } from '../../shared/plan/validate.ts'
import type { ReviewAnswer } from '../../shared/views/review.ts'
import { useCommand } from '../state/use-command.ts'
import type { Review } from './use-review.ts'

export interface Answer {
  send: () => Promise<{ ok: boolean }>
  enabled: boolean
  /** Why it cannot be sent, where the conductor can change that. */
  obstacle?: string
}

export type Answers = Record<'approve' | 'refine' | 'save' | 'keep' | 'reject', Answer>

/** Each answer names the version on screen and the review that it answers, so a stale one is refused. */
export function useAnswers(review: Review): Answers {
  const { run, version, plan, errors, open, edits, feedback, replies, saved, strays } = review
  const [send, sending] = useCommand('run.review')
  const { constraints, pending } = feedback
  const withTyped = pending ? [...constraints, pending] : constraints

  const answer = (value: ReviewAnswer, sent: () => void, obstacle?: string | false): Answer => ({
    enabled: (open || value.action === 'reject') && run.reviewId !== null && !sending && !obstacle,
    obstacle: obstacle || undefined,
    async send() {
      const reply = await send({ runId: run.id, reviewId: run.reviewId ?? '', answer: value })
      if (reply.ok) sent()
      return reply
    },
  })

  // A new constraint that the plan breaks stays unsent, or edits could be neither saved nor refined.
  const broken = edits.unsaved && errors.length > 0
  const savable = constraints.filter(
    (one) =>
      !broken || saved.includes(one) || validatePlan(plan, { constraints: [one] }).length === 0,
  )
  const unsavable =
    broken && validatePlan(plan, { constraints: savable, protect: run.commands.protect }).length > 0

  const invalid = errors.length > 0 && whyInvalid(errors)
  return {
    approve: answer(
      {
        action: 'approve',
        version: version.number,
        constraints,
        ...(edits.unsaved && { plan }),
      },
      () => {
        edits.clear()
        feedback.clear()
        review.reset()
      },
      invalid ||
        (replies.changed.length > 0 &&
          'This plan does not follow what you answered. Refine it, or restore its answers.') ||
        (feedback.hasUnsent && 'The planner has not seen your new constraints.') ||
        (strays.length > 0 &&
          'A constraint has lost its task. Say where it belongs, or remove it.'),
    ),
    refine: answer(
      {
        action: 'refine',
        version: version.number,
        constraints: withTyped,
        answers: replies.changed,
      },
      () => {
        replies.markSent()
        feedback.clear()
      },
      edits.unsaved && 'Save or discard your edits before refining.',
    ),
    save: answer(
      { action: 'edit', version: version.number, plan, constraints: savable },
      () => {
        edits.clear()
        replies.passOn()
      },
      unsavable && invalid,
    ),
    keep: answer(
      { action: 'edit', version: version.number, constraints: withTyped },
      feedback.clear,
    ),
    reject: answer({ action: 'reject' }, review.reset),
  }
}
