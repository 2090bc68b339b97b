import { useState, type ReactNode } from 'react'
import { ACTIONS } from '../../../shared/actions.ts'
import { hasEnded } from '../../../shared/views/run.ts'
import { useAction } from '../../actions/use-action.ts'
import { selectRun } from '../../state/store.ts'
import { useCommand } from '../../state/use-command.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmDialog } from '../../ui/dialog.tsx'
import { Prose } from '../prose.tsx'
import type { Answers } from '../use-answers.ts'
import type { Review } from '../use-review.ts'

export function Decision({ review, answers }: { review: Review; answers: Answers }): ReactNode {
  const { run, view, version, edits, feedback, replies, open } = review
  const { approve, refine, keep, reject } = answers
  const [rejecting, setRejecting] = useState(false)
  useAction('plan.refine', refine.enabled && refine.send)
  useAction('plan.reject', reject.enabled && (() => setRejecting(true)))
  if (run.reviewId === null) return hasEnded(run.status) && <RunAgain review={review} />

  const isReplan = run.offers.includes('keepPlan')
  // With words for the planner on screen, sending them is the likelier wish.
  const wantsRefining = feedback.hasUnsent || replies.changed.length > 0
  const obstacle = open
    ? ((wantsRefining ? refine.obstacle : undefined) ?? approve.obstacle)
    : 'This version is from before the re-plan.'
  const label = edits.unsaved
    ? 'Approve with edits'
    : version.number === view.current
      ? `Approve and ${run.queued ? 'queue' : 'run'}`
      : `Approve version ${version.number}`
  return (
    <>
      {obstacle && (
        <p className="text-sm text-waiting wrap-anywhere">
          <Prose text={obstacle} tasks={review.plan.tasks} />
        </p>
      )}
      {open && feedback.hasUnsent && (
        <Button
          size="sm"
          className="self-start"
          title="The plan stays as it is, and the agents are told."
          disabled={!keep.enabled}
          onClick={() => void keep.send()}
        >
          Keep them without refining
        </Button>
      )}
      <div className="@container flex gap-1.5">
        <Button
          variant={wantsRefining ? 'default' : 'primary'}
          className="flex-1 px-2! @max-[300px]:[&>kbd]:hidden"
          shortcut={wantsRefining ? undefined : ACTIONS['plan.approve'].shortcut}
          disabled={!approve.enabled}
          onClick={() => void approve.send()}
        >
          {label}
        </Button>
        <Button
          variant={wantsRefining ? 'primary' : 'default'}
          className="px-2.5!"
          disabled={!refine.enabled}
          title={refine.obstacle}
          onClick={() => void refine.send()}
        >
          Refine
        </Button>
        <Button className="px-2.5!" disabled={!reject.enabled} onClick={() => setRejecting(true)}>
          Reject
        </Button>
      </div>
      {rejecting && (
        <ConfirmDialog
          title="Reject this plan?"
          confirm="Reject"
          danger={!isReplan}
          onConfirm={reject.send}
          onClose={() => setRejecting(false)}
        >
          <p>
            {isReplan
              ? 'No task of this plan starts, and the run goes on as it was.'
              : 'The run ends and no task of this plan starts.'}{' '}
            Its versions are kept, and a new run can start from any of them.
          </p>
        </ConfirmDialog>
      )}
    </>
  )
}

function RunAgain({ review: { run, version } }: { review: Review }): ReactNode {
  const [again, starting] = useCommand('run.again')
  async function start(): Promise<void> {
    const reply = await again({ runId: run.id, version: version.number })
    if (reply.ok) selectRun(reply.value.runId)
  }
  return (
    <Button disabled={starting} onClick={() => void start()}>
      New run from version {version.number}
    </Button>
  )
}
