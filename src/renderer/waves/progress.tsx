import type { ReactNode } from 'react'
import { hasEnded, type RunView } from '../../shared/views/run.ts'
import { countLanded } from '../../shared/views/undo.ts'
import { count } from '../../shared/wording.ts'
import { formatDuration, formatMoment } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { selectTab } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { Meter } from '../ui/meter.tsx'

/** How far the run has come, and when it should finish or how long it took. */
export function Progress({ run }: { run: RunView }): ReactNode {
  const now = useNow(run.settled ? null : 60_000)
  const tasks = run.tasks
    .filter(({ undoes }) => undoes.length === 0)
    .map(({ status, undone }) => ({ landed: status === 'landed', undone }))
  const landed = tasks.filter((task) => task.landed).length
  return (
    <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5">
      <p className="font-semibold whitespace-nowrap">{countLanded(tasks)}</p>
      <Meter
        label="Tasks landed"
        percent={(100 * landed) / tasks.length}
        tone="done"
        className="max-w-40 min-w-12 flex-1"
      />
      <p className="text-dim">
        {(hasEnded(run.status) ? outcome(run) : outlook(run, now)).filter(Boolean).join(' · ')}
      </p>
      {hasEnded(run.status) && run.head !== run.base.commit && (
        <button type="button" className="link" onClick={() => selectTab('report')}>
          Read this before merging
        </button>
      )}
    </div>
  )
}

function outlook(run: RunView, now: number): (string | false)[] {
  return [
    `${run.agentsBusy} of ${count(run.settings.agents, 'agent')} busy`,
    !run.settled &&
      (run.expectedEnd === null
        ? 'no estimate yet'
        : `should finish about ${formatMoment(run.expectedEnd, now)}`),
  ]
}

function outcome({ approvedAt, endedAt, predictedMs, tokens }: RunView): (string | false)[] {
  return [
    approvedAt !== null && endedAt !== null && `took ${formatDuration(endedAt - approvedAt)}`,
    predictedMs !== null &&
      `predicted ${formatDuration(predictedMs.low)} to ${formatDuration(predictedMs.high)}`,
    `${formatTokens(tokens)} tokens`,
  ]
}
