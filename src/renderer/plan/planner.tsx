import { useState, type ReactNode } from 'react'
import { hasEnded, type RunView } from '../../shared/views/run.ts'
import { runAction } from '../actions/use-action.ts'
import { Transcript } from '../transcript/transcript.tsx'
import { Button } from '../ui/button.tsx'
import { Select } from '../ui/select.tsx'
import { Empty } from '../ui/states.tsx'
import { StatusLabel } from '../ui/status.tsx'

/** What the planner reads and says, live while it works. */
export function Planner({ run }: { run: RunView }): ReactNode {
  const [chosen, setChosen] = useState<{ id: string; among: number }>()
  const { calls } = run
  const call =
    (chosen?.among === calls.length && calls.find(({ id }) => id === chosen.id)) || calls.at(-1)
  const cancel =
    run.status === 'planning' &&
    (run.offers.includes('stopRefining') ? (
      <Button
        title="Go back to review. The plan stays as it was."
        onClick={() => runAction('run.stopRefining')}
      >
        Stop refining
      </Button>
    ) : run.offers.includes('keepPlan') ? (
      <Button onClick={() => runAction('run.keepPlan')}>Keep the earlier plan</Button>
    ) : (
      <Button onClick={() => runAction('run.cancel')}>Cancel…</Button>
    ))

  if (!call) {
    return hasEnded(run.status) ? (
      <Empty title="This run ended before it had a plan" />
    ) : (
      <Empty title="The planner has not started yet" action={cancel}>
        {run.headline}
      </Empty>
    )
  }
  const toolbar = (
    <>
      {calls.length > 1 && (
        <Select
          aria-label="Call"
          value={call.id}
          options={calls.map(({ id, label }) => ({ value: id, label }))}
          onChange={(id) => setChosen({ id, among: calls.length })}
        />
      )}
      {run.status === 'planning' && call.endedAt === null && (
        <StatusLabel status="planning">working</StatusLabel>
      )}
      {cancel}
    </>
  )
  return (
    <div className="flex min-h-0 flex-1 flex-col px-1">
      <Transcript call={call} toolbar={toolbar} />
    </div>
  )
}
