import { queuesOf } from '../../shared/views/queue.ts'
import { hasEnded, needsYou, type RunSummary } from '../../shared/views/run.ts'

const GROUPS = ['Needs you', 'Active', 'Queue', 'Finished', 'Archived'] as const
type GroupName = (typeof GROUPS)[number]

function groupOf(run: RunSummary): GroupName {
  if (needsYou(run)) return 'Needs you'
  if (run.queued?.outlook === 'starts' || run.queued?.outlook === 'held') return 'Queue'
  if (run.archived) return 'Archived'
  return hasEnded(run.status) ? 'Finished' : 'Active'
}

export interface RunGroup {
  name: GroupName
  runs: RunSummary[]
}

/** The groups that have runs, the most urgent first, each but the queue with its latest run first. */
export function groupRuns(runs: RunSummary[]): RunGroup[] {
  const latest = runs.toSorted((a, b) => (b.endedAt ?? b.createdAt) - (a.endedAt ?? a.createdAt))
  const groups = Object.groupBy(latest, groupOf)
  groups.Queue &&= [...queuesOf(runs).values()].flat().filter((run) => groupOf(run) === 'Queue')
  return GROUPS.flatMap((name) => (groups[name] ? [{ name, runs: groups[name] }] : []))
}
