import type { ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskDetail, TaskView } from '../../shared/views/task.ts'
import { useDraft } from '../state/use-draft.ts'
import { useQuery } from '../state/use-query.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { ErrorState, Loading } from '../ui/states.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { Attention } from './attention.tsx'
import { Brief } from './brief.tsx'
import { Calls } from './calls.tsx'
import { Checks } from './checks.tsx'
import { Header } from './header.tsx'
import { NoteBox } from './note-box.tsx'
import { TaskActions } from './task-actions.tsx'

const TaskDiff = deferred(async () => (await import('./task-diff.tsx')).TaskDiff)

const TABS = [
  { id: 'transcript', label: 'Transcript' },
  { id: 'diff', label: 'Diff' },
  { id: 'checks', label: 'Checks' },
  { id: 'prompt', label: 'Prompt' },
  { id: 'task', label: 'Task' },
] as const
type Tab = (typeof TABS)[number]['id']

/** One task: where it stands, what it has done, and what the conductor can do about it. */
export function Inspector({ run, task }: { run: RunView; task: TaskView }): ReactNode {
  const [tab, setTab] = useDraft<Tab>(run.id, 'inspector.tab', 'transcript')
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
              <Tabs label="Task" tabs={TABS} value={tab} onChange={setTab} listClassName="mx-4">
                <ErrorBoundary>{contentOf(tab, run, task, detail)}</ErrorBoundary>
              </Tabs>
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

function contentOf(tab: Tab, run: RunView, task: TaskView, detail: TaskDetail): ReactNode {
  switch (tab) {
    case 'transcript':
    case 'prompt':
      return <Calls show={tab} runId={run.id} task={task} calls={detail.calls} />
    case 'diff':
      return <TaskDiff run={run} task={task} />
    case 'checks':
      return <Checks checks={detail.checks} hasChecks={run.commands.checks.length > 0} />
    case 'task':
      return <Brief run={run} task={task} detail={detail} />
  }
}
