import { useMemo, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { EvidenceChip } from '../inspector/evidence-chip.tsx'
import { PlanGraph } from '../plan/graph/plan-graph.tsx'
import { selectTask } from '../state/store.ts'
import { useQuery } from '../state/use-query.ts'
import { ErrorState, Loading } from '../ui/states.tsx'
import { StatusIcon, StatusLabel, toneOf } from '../ui/status.tsx'

/** The plan that is running, with each task's status on its card. */
export function LiveGraph({ run, selectedId }: { run: RunView; selectedId: string }): ReactNode {
  const { data, error, refetch } = useQuery('run.plan', { runId: run.id }, run.planKey)
  const tasks = useMemo(() => new Map(run.tasks.map((task) => [task.id, task])), [run.tasks])
  if (error) return <ErrorState message={error} onRetry={refetch} />
  if (!data?.running) return <Loading />
  return (
    <PlanGraph
      plan={data.running}
      agent={run.settings.agent}
      selected={selectedId}
      onSelect={(id) => id !== null && selectTask(id)}
      decorate={(id) => {
        const task = tasks.get(id)
        return (
          task && {
            badge: <StatusLabel status={task.status}>{task.label}</StatusLabel>,
            glyph: <StatusIcon status={task.status} />,
            mark: <EvidenceChip evidence={task.evidence} />,
            tone: toneOf(task.status),
            agent: task.agent,
          }
        )
      }}
    />
  )
}
