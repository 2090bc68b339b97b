import { useEffect, type ReactNode } from 'react'
import { hasEnded, type RunView } from '../../shared/views/run.ts'
import { Inspector } from '../inspector/inspector.tsx'
import { selectTab, selectTask, useConsole } from '../state/store.ts'
import { useDraft } from '../state/use-draft.ts'
import { Button } from '../ui/button.tsx'
import { deferred } from '../ui/deferred.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { Split } from '../ui/split.tsx'
import { Empty } from '../ui/states.tsx'
import { Progress } from './progress.tsx'
import { mostPressing } from './rows.ts'
import { Timeline } from './timeline.tsx'

const LiveGraph = deferred(async () => (await import('./live-graph.tsx')).LiveGraph)

const VIEWS = [
  { value: 'timeline', label: 'Timeline' },
  { value: 'graph', label: 'Graph' },
] as const

export function WavesTab({ run }: { run: RunView }): ReactNode {
  const [view, setView] = useDraft<'timeline' | 'graph'>(null, 'waves.view', 'timeline')
  const chosenId = useConsole((state) => state.taskId)
  const task = run.tasks.find(({ id }) => id === chosenId) ?? mostPressing(run.tasks)
  // The first choice is kept, so that the inspector never changes under the person's hands.
  const shownId = task?.id
  useEffect(() => {
    if (shownId !== undefined) selectTask(shownId)
  }, [shownId])

  if (!task) {
    return (
      <Empty
        title={hasEnded(run.status) ? 'No task was started' : 'No waves yet'}
        action={<Button onClick={() => selectTab('plan')}>Show the plan</Button>}
      >
        Tasks appear here once a plan is approved.
      </Empty>
    )
  }
  return (
    <Split
      id="waves"
      label="task inspector"
      side="right"
      width={344}
      min={320}
      pane={<Inspector key={task.id} run={run} task={task} />}
    >
      <div className="flex shrink-0 items-center gap-3 px-5 pt-3 pb-1">
        <Progress run={run} />
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
      </div>
      {view === 'timeline' ? (
        <Timeline run={run} selectedId={task.id} />
      ) : (
        <LiveGraph run={run} selectedId={task.id} />
      )}
    </Split>
  )
}
