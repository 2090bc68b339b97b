import { forecastPlan } from '../../shared/forecast/forecast.ts'
import { startOf } from '../../shared/forecast/outlook.ts'
import { stretchesOf } from '../../shared/forecast/stretches.ts'
import { sum } from '../../shared/forecast/sum.ts'
import { buildGraph } from '../../shared/plan/graph.ts'
import { type Plan, SIZE_WEIGHTS } from '../../shared/plan/schema.ts'
import { simulate } from '../../shared/plan/simulate.ts'
import type { RunSettings } from '../../shared/settings.ts'
import type { Prediction, Spending } from '../../shared/views/forecast.ts'
import type { PlanView } from '../../shared/views/review.ts'
import { providerViews } from '../capacity/provider-views.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isByGit } from '../store/rows/task.ts'
import type { CallRow } from '../store/rows/work.ts'
import { readSettings } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import { scheduledTask } from '../tasks/graph.ts'
import { tasksOf } from '../tasks/rows.ts'
import { isOpen } from '../tasks/state.ts'
import { meteredCalls, readCosts } from './costs.ts'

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

export function predictSpending(
  store: Store,
  plan: Pick<Plan, 'tasks'>,
  run: RunRow,
): Prediction | undefined {
  const forecast = forecastPlan(buildGraph(plan), {
    costs: readCosts(store),
    providers: providerViews(store),
    run: run.settings,
    settings: readSettings(store),
    startsAt: startOf(run, store.now()),
  })
  return forecast.kind === 'ready' ? forecast.prediction : undefined
}

/** For a run that leaves the queue: the windows are no longer as they were at its approval. */
export function predictAfresh(store: Store, run: RunRow): Prediction | undefined {
  const open = tasksOf(store, run.id).filter(isOpen).map(scheduledTask)
  const ids = new Set(open.map(({ id }) => id))
  const tasks = open.map((task) => ({
    ...task,
    dependsOn: task.dependsOn.filter((id) => ids.has(id)),
  }))
  return predictSpending(store, { tasks }, { ...run, queued: null })
}

export function spendingOf({ predicted }: RunRow, calls: CallRow[], now: number): Spending | null {
  if (!predicted) return null
  const forTasks = calls.filter(({ kind }) => kind !== 'plan' && kind !== 'report')
  const metered = meteredCalls(forTasks, now)
  const windows = predicted.windows.flatMap(({ provider, name }) => {
    const rises = stretchesOf(metered.get(provider) ?? []).flatMap(
      ({ rises }) => rises.get(name) ?? [],
    )
    return rises.length > 0
      ? {
          provider,
          name,
          rise: Math.max(
            0,
            sum(rises, (rise) => rise),
          ),
        }
      : []
  })
  return { predicted, actual: { tokens: sum(forTasks, ({ tokens }) => tokens), windows } }
}
