import { buildGraph } from '../../shared/plan/graph.ts'
import { type Plan, SIZE_WEIGHTS } from '../../shared/plan/schema.ts'
import { simulate } from '../../shared/plan/simulate.ts'
import type { RunSettings } from '../../shared/settings.ts'
import type { PlanView } from '../../shared/views/review.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isByGit } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'

const SAMPLE = { least: 3, mostRows: 500 }

/** The quartiles of the time that a unit of size has taken on this machine. */
export function readPace(store: Store): PlanView['pace'] {
  const paces = store.tasks
    .latest(SAMPLE.mostRows)
    .flatMap((row) =>
      row.workedMs && !isByGit(row) ? row.workedMs / SIZE_WEIGHTS[row.task.size] : [],
    )
    .sort((a, b) => a - b)
  if (paces.length < SAMPLE.least) return null
  const at = (share: number): number => paces[Math.round(share * (paces.length - 1))] ?? 0
  return { low: at(0.25), mid: at(0.5), high: at(0.75), tasks: paces.length }
}

export function predictDuration(
  store: Store,
  plan: Plan,
  { agents, scheduling }: RunSettings,
): RunRow['predictedMs'] {
  const pace = readPace(store)
  if (!pace) return null
  const { time } = simulate(buildGraph(plan), { agents, scheduling })
  return { low: time * pace.low, high: time * pace.high }
}
