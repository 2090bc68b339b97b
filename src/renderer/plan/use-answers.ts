import { validatePlan } from '../../shared/plan/validate.ts'
import type { ReviewAnswer } from '../../shared/views/review.ts'
import { useCommand } from '../state/use-command.ts'
import type { Review } from './use-review.ts'

export interface Answer {
  send: () => Promise<{ ok: boolean }>
  enabled: boolean
  /** Why it cannot be sent, where the conductor can change that. */
  obstacle?: string
}

export type Answers = Record<'approve' | 'refine' | 'save' | 'reject', Answer>

/** Each answer names the version on screen and the review that it answers, so a stale one is refused. */
export function useAnswers(review: Review): Answers {
  const { run, view, version, plan, errors, open, edits, feedback } = review
  const [send, sending] = useCommand('run.review')
  const { constraints, pending, changedAnswers } = feedback
  const typed = pending ? [pending] : []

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
      !broken ||
      view.constraints.includes(one) ||
      validatePlan(plan, { constraints: [one] }).length === 0,
  )
  const unsavable =
    broken && validatePlan(plan, { constraints: savable, protect: run.commands.protect }).length > 0

  const invalid = errors.length > 0 && 'The plan is invalid. Edit or refine it first.'
  return {
    approve: answer(
      {
        action: 'approve',
        constraints: [...constraints, ...typed],
        ...(edits.unsaved ? { plan } : { version: version.number }),
      },
      () => {
        edits.clear()
        feedback.clear()
        review.reset()
      },
      invalid ||
        (changedAnswers.length > 0 &&
          'This plan follows the assumed answers. Refine it with yours, or restore them.'),
    ),
    refine: answer(
      {
        action: 'refine',
        version: version.number,
        constraints: [...constraints, ...changedAnswers, ...typed],
      },
      feedback.clear,
      edits.unsaved && 'Save or discard your edits before refining.',
    ),
    save: answer({ action: 'edit', plan, constraints: savable }, edits.clear, unsavable && invalid),
    reject: answer({ action: 'reject' }, review.reset),
  }
}
