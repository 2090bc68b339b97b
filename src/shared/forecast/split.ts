import type { PlanGraph } from '../plan/graph.ts'
import type { Plan } from '../plan/schema.ts'
import { type Forecast, forecastPlan } from './forecast.ts'
import { isUsable, type Outlook, providerOf } from './outlook.ts'

type Ready = Extract<Forecast, { kind: 'ready' }>

/** Tasks to give to an agent of the other CLI, and the forecast with them there. */
export interface Split {
  agent: string
  taskIds: string[]
  forecast: Ready
}

/** Up to so many tasks, every split is tried. */
const ALL_SPLITS_UP_TO = 8
/** Beyond, the number of tries falls with the plan's size, since this runs at each edit. */
const EFFORT = 4000
/** A smaller gain is within the forecast's own error. */
const LEAST_GAIN = { share: 0.1, ms: 10 * 60_000 }

/** The split that ends soonest, if any is clearly sooner. A task that names its agent keeps it. */
export function bestSplit(graph: PlanGraph, outlook: Outlook, asPlanned: Forecast): Split | null {
  const agent = otherAgent(outlook)
  if (!agent || asPlanned.kind !== 'ready') return null
  const tasks = graph.byPriority.map(({ task }) => task)
  const movable = tasks.filter((task) => task.agent === null).map(({ id }) => id)
  let best: Split = { agent, taskIds: [], forecast: asPlanned }

  const attempt = (taskIds: string[]): void => {
    const moved = new Set(taskIds)
    const forecast = forecastPlan(
      graph,
      outlook,
      tasks.map((task) => (moved.has(task.id) ? { ...task, agent } : task)),
    )
    if (forecast.kind !== 'ready') return
    const gain = best.forecast.prediction.endsAt - forecast.prediction.endsAt
    if (gain > 0 || (gain === 0 && taskIds.length < best.taskIds.length))
      best = { agent, taskIds, forecast }
  }

  if (movable.length <= ALL_SPLITS_UP_TO) {
    for (let bits = 1; bits < 2 ** movable.length; bits++)
      attempt(movable.filter((_, at) => bits & (1 << at)))
  } else {
    const tries = Math.ceil(EFFORT / 2 / tasks.length / Math.max(1, tasks.length / 50))
    const steps = Math.min(movable.length, Math.ceil(tries / 2))
    for (let step = 1; step <= steps; step++) {
      const size = Math.round((step * movable.length) / steps)
      attempt(movable.slice(0, size))
      attempt(movable.slice(-size))
    }
    for (const id of [...movable, ...movable].slice(0, tries)) {
      const { taskIds } = best
      attempt(taskIds.includes(id) ? taskIds.filter((other) => other !== id) : [...taskIds, id])
    }
  }

  const { endsAt } = asPlanned.prediction
  const needed = Math.max(LEAST_GAIN.ms, LEAST_GAIN.share * (endsAt - outlook.startsAt))
  if (endsAt - best.forecast.prediction.endsAt < needed) return null
  return { ...best, taskIds: [...graph.nodes.keys()].filter((id) => best.taskIds.includes(id)) }
}

/** The most used one whose draw on its windows is known. Any other would look free. */
function otherAgent(outlook: Outlook): string | undefined {
  const { costs, run } = outlook
  return costs.units
    .filter(
      ({ agent, role }) => role === 'implement' && providerOf(agent) !== providerOf(run.agent),
    )
    .filter(({ agent }) => isUsable(outlook, providerOf(agent)))
    .filter(({ agent }) => costs.rates.some((rate) => rate.agent === agent))
    .sort((a, b) => b.tasks - a.tasks)[0]?.agent
}

export const applySplit = (plan: Plan, { agent, taskIds }: Split): Plan => ({
  ...plan,
  tasks: plan.tasks.map((task) => (taskIds.includes(task.id) ? { ...task, agent } : task)),
})
