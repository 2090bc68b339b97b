import { useMemo, useState, type ReactNode } from 'react'
import { lineOf, morningInBrief, morningOf, type Morning } from '../../shared/morning.ts'
import { queuesOf } from '../../shared/views/queue.ts'
import { isStopped, type RunSummary } from '../../shared/views/run.ts'
import { count } from '../../shared/wording.ts'
import { runAction } from '../actions/use-action.ts'
import { formatMoment } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { QueueList } from '../queue/queue-list.tsx'
import { openRun, selectTab, useConsole } from '../state/store.ts'
import { useCommand } from '../state/use-command.ts'
import { useNow } from '../state/use-now.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/problem.tsx'
import { Section } from '../ui/section.tsx'
import { ROWS, RunLine } from './run-line.tsx'

const PAGE = 8

/** All runs on one screen, from their summaries alone. */
export function OverviewPage(): ReactNode {
  const runs = useConsole((state) => state.runs)
  const notifyCommand = useConsole((state) => state.settings.notifyCommand)
  const now = useNow(60_000)
  const morning = useMemo(() => morningOf(runs, notifyCommand), [runs, notifyCommand])
  const queues = useMemo(() => [...queuesOf(runs)], [runs])
  const { needsYou, ready, finished, atWork, cost, notifyFailure } = morning
  const queued = queues.reduce((sum, [, queue]) => sum + queue.length, 0)

  return (
    <div className="h-full overflow-y-auto">
      <div className="mx-auto flex max-w-240 flex-col gap-6 px-6 pt-3.5 pb-10">
        <header className="flex items-start gap-3">
          <div className="min-w-0 grow">
            <h1 className="text-lg leading-7.5 font-semibold">{morningInBrief(morning, queued)}</h1>
            <p className="text-dim">{costInWords(cost, now)}</p>
          </div>
          {needsYou.some((run) => isStopped(run) && !run.queued) && (
            <Button onClick={() => runAction('runs.resume')}>Resume all</Button>
          )}
        </header>
        {notifyFailure && <Problem message={notifyFailure} />}
        <Runs title="Needs you" runs={needsYou} actions={(run) => <Open run={run} />} />
        <Runs title="Ready to merge" runs={ready} actions={(run) => <Merge run={run} />} />
        <Runs title="At work" runs={atWork} />
        {queues.map(([repo, queue]) => (
          <Section
            key={repo}
            title={queues.length > 1 ? `Queue of ${queue[0]?.repoName}` : 'Queue'}
          >
            <QueueList queue={queue} />
          </Section>
        ))}
        <Runs title="Finished" runs={finished} />
      </div>
    </div>
  )
}

function costInWords({ runs, ended, tokens, since }: Morning['cost'], now: number): string {
  const spent = `${formatTokens(tokens)} tokens`
  if (since === null) return `${spent} so far.`
  const open = runs > ended ? `With the ${runs - ended} still open` : 'In all'
  return `${count(ended, 'run')} ended since ${formatMoment(since, now)}. ${open}: ${spent}.`
}

interface RunsProps {
  title: string
  runs: RunSummary[]
  actions?: (run: RunSummary) => ReactNode
}

function Runs({ title, runs, actions }: RunsProps): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  if (runs.length === 0) return null
  return (
    <Section title={title}>
      <ul className={ROWS}>
        {runs.slice(0, limit).map((run) => (
          <RunLine key={run.id} run={run} text={lineOf(run)}>
            {actions?.(run)}
          </RunLine>
        ))}
      </ul>
      {runs.length > limit && (
        <Button variant="quiet" size="sm" onClick={() => setLimit(limit + 5 * PAGE)}>
          Show more ({runs.length - limit})
        </Button>
      )}
    </Section>
  )
}

function Open({ run }: { run: RunSummary }): ReactNode {
  return (
    <Button onClick={() => openRun(run.id, run.attention)}>
      {run.status === 'review' ? 'Review' : 'Open'}
    </Button>
  )
}

function Merge({ run }: { run: RunSummary }): ReactNode {
  const [deliver, sending] = useCommand('run.deliver')
  const read = (): void => {
    openRun(run.id, null)
    selectTab('report')
  }
  return (
    <>
      <Button onClick={read}>Read the report</Button>
      <Button
        disabled={sending || run.digest?.work?.state !== 'open'}
        onClick={() => void deliver({ runId: run.id, method: 'merge' })}
      >
        Merge
      </Button>
    </>
  )
}
