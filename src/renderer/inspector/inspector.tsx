import { type ReactNode, useState } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskDetail, TaskView } from '../../shared/views/task.ts'
import type { Target } from '../changes/use-navigation.ts'
import { useDraft } from '../state/use-draft.ts'
import { useQuery } from '../state/use-query.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { ErrorState, Loading } from '../ui/states.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { Attention } from './attention.tsx'
import { Brief } from './brief.tsx'
import { Calls, isReview, useChosenCall } from './calls.tsx'
import { Checks } from './checks.tsx'
import { Evidence } from './evidence.tsx'
import { Header } from './header.tsx'
import { NoteBox } from './note-box.tsx'
import { TaskActions } from './task-actions.tsx'

const TaskDiff = deferred(async () => (await import('./task-diff.tsx')).TaskDiff)

const TABS = [
  { id: 'transcript', label: 'Transcript' },
  { id: 'diff', label: 'Diff' },
  { id: 'evidence', label: 'Evidence' },
  { id: 'checks', label: 'Checks' },
  { id: 'prompt', label: 'Prompt' },
  { id: 'task', label: 'Task' },
] as const
type Tab = (typeof TABS)[number]['id']

/** One task: where it stands, what it has done, and what the conductor can do about it. */
export function Inspector({ run, task }: { run: RunView; task: TaskView }): ReactNode {
  const query = useQuery('task.get', { runId: run.id, taskId: task.id }, run.revision)
  const detail = query.data
  return (
    <section aria-label="Task inspector" className="flex min-h-0 flex-1 flex-col">
      <Header task={task} detail={detail} />
      {query.error && <ErrorState message={query.error} onRetry={query.refetch} />}
      {query.loading && <Loading />}
      {detail && (
        <>
          <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
            <Attention run={run} task={task} />
            <div className="flex min-h-56 flex-1 flex-col">
              <TaskTabs run={run} task={task} detail={detail} />
            </div>
          </div>
          <div className="flex shrink-0 flex-col gap-2.5 px-4 pt-2 pb-4 empty:hidden">
            <NoteBox run={run} task={task} pending={detail.notes} />
            <TaskActions run={run} task={task} detail={detail} />
          </div>
        </>
      )}
    </section>
  )
}

function TaskTabs(props: { run: RunView; task: TaskView; detail: TaskDetail }): ReactNode {
  const { run, task, detail } = props
  const [tab, setTab] = useDraft<Tab>(run.id, 'inspector.tab', 'transcript')
  const [, chooseCall] = useChosenCall(run.id, task.id)
  const [cited, setCited] = useState<Target | null>(null)
  const review = detail.calls.findLast(isReview)

  function open(next: Tab, place: Target | null = null): void {
    setCited(place)
    setTab(next)
  }
  function readReview(): void {
    chooseCall(review?.id)
    open('transcript')
  }
  const calls = (show: 'transcript' | 'prompt'): ReactNode => (
    <Calls show={show} runId={run.id} task={task} calls={detail.calls} />
  )
  const content: Record<Tab, ReactNode> = {
    transcript: calls('transcript'),
    diff: <TaskDiff run={run} task={task} start={cited} />,
    evidence: (
      <Evidence
        run={run}
        task={task}
        onShow={(place) => open('diff', place)}
        onReadReview={review !== undefined && readReview}
      />
    ),
    checks: <Checks checks={detail.checks} hasChecks={run.commands.checks.length > 0} />,
    prompt: calls('prompt'),
    task: <Brief run={run} task={task} detail={detail} />,
  }
  return (
    <Tabs
      label="Task"
      tabs={TABS}
      value={tab}
      onChange={(next) => open(next)}
      listClassName="mx-4 max-w-96 justify-between gap-0! text-sm"
    >
      <ErrorBoundary>{content[tab]}</ErrorBoundary>
    </Tabs>
  )
}
