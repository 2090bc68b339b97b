import type { PlanGraph } from '../plan/graph.ts'
import type { PlanTask } from '../plan/schema.ts'
import type { Prediction, Range } from '../views/forecast.ts'
import {
  castsOf,
  type Outlook,
  type Part,
  providerOf,
  tanksOf,
  tokensOf,
  wayOf,
} from './outlook.ts'
import { sum } from './sum.ts'
import { playOut } from './timeline.ts'

/** What has too little history, and so is not in the figures. */
export type Gap =
  | { kind: 'review'; agent: string }
  | { kind: 'window'; agent: string; name: string }
  /** Its CLI has reported no window at all. */
  | { kind: 'windows'; agent: string }

export type Forecast =
  | { kind: 'too-little-history'; agents: string[] }
  /** A window that it needs is full, or will be, and has no known reset. */
  | { kind: 'no-end' }
  | {
      kind: 'ready'
      prediction: Prediction
      gaps: Gap[]
      /** How many finished tasks it goes by. */
      tasks: number
      /** The history calls for a wider range than is given. */
      isRough: boolean
    }

/** A range aims to hold 19 outcomes in 20 of a normal spread, since real ones have longer tails. */
const DEVIATIONS = 1.96
/** A range wider than a factor of two decides nothing, so it is cut to that. */
const WIDEST = Math.SQRT2
/** Cut so far, a range holds fewer than 8 outcomes in 10. */
const ROUGH = Math.log(WIDEST) / 1.28

/** `tasks` stand in for the graph's own, so that other agents can be tried on one graph. */
export function forecastPlan(
  graph: PlanGraph,
  outlook: Outlook,
  tasks: readonly PlanTask[] = [...graph.nodes.values()].map(({ task }) => task),
): Forecast {
  const { costs, run, settings, startsAt } = outlook
  const casts = new Map(tasks.map((task) => [task.id, castsOf(task, outlook)]))
  const parts = [...casts.values()].flatMap(([first = []]) => first)
  const authors = parts.filter(({ role }) => role === 'implement')
  const unknown = agentsOf(authors.filter(({ cost }) => !cost))
  if (unknown.length > 0 || tasks.length === 0)
    return { kind: 'too-little-history', agents: unknown.length > 0 ? unknown : [run.agent] }

  const timeline = playOut(graph, {
    agents: Math.min(run.agents, settings.maxAgents),
    scheduling: run.scheduling,
    startsAt,
    tanks: tanksOf(outlook),
    ways: new Map([...casts].map(([id, all]) => [id, all.map((cast) => wayOf(cast, costs))])),
  })
  if (!timeline) return { kind: 'no-end' }

  const known = parts.filter(({ cost }) => cost)
  const gaps = agentsOf(parts.filter(({ cost }) => !cost)).map((agent): Gap => ({
    kind: 'review',
    agent,
  }))
  const tokens = estimate(known, () => ({ percentPerToken: 1, error: 0 }))
  const windows = outlook.providers.flatMap(({ provider, quota }) => {
    const own = known.filter(({ agent }) => providerOf(agent) === provider)
    if (quota.length === 0)
      gaps.push(...agentsOf(own).map((agent): Gap => ({ kind: 'windows', agent })))
    return quota.flatMap(({ name, usedPercent, resetsAt }) => {
      const rateOf = (agent: string): Rate | undefined =>
        costs.rates.find((rate) => rate.agent === agent && rate.window === name)
      const unread = agentsOf(own).filter((agent) => !rateOf(agent))
      gaps.push(...unread.map((agent): Gap => ({ kind: 'window', agent, name })))
      if (own.length === 0 || unread.length > 0) return []
      const left = (resetsAt ?? Infinity) > startsAt ? 100 - usedPercent : null
      return { provider, name, left, ...estimate(own, rateOf) }
    })
  })
  return {
    kind: 'ready',
    prediction: {
      tokens: tokens.range,
      windows: windows.map(({ provider, name, left, range }) => ({
        provider,
        name,
        share: range,
        left,
      })),
      ...timeline,
    },
    gaps,
    tasks: sum(new Set(authors.map(({ cost }) => cost)), (cost) => cost?.tasks ?? 0),
    isRough: tokens.deviation > ROUGH,
  }
}

interface Rate {
  percentPerToken: number
  error: number
}

const agentsOf = (parts: Part[]): string[] => [...new Set(parts.map(({ agent }) => agent))]

function estimate(
  parts: Part[],
  rateOf: (agent: string) => Rate | undefined,
): { range: Range; deviation: number } {
  const groups = [...Map.groupBy(parts, ({ cost }) => cost)].flatMap(([cost, own]) => {
    const rate = cost && rateOf(cost.agent)
    if (!cost || !rate) return []
    // Tasks' own luck evens out over a plan. What sets one run apart from another does not.
    const luck =
      (cost.spread ** 2 * sum(own, ({ units }) => units ** 2)) / sum(own, ({ units }) => units) ** 2
    const variance =
      luck + cost.spread ** 2 / cost.tasks + cost.drift ** 2 * (1 + 1 / cost.runs) + rate.error ** 2
    return { mean: sum(own, tokensOf) * rate.percentPerToken, luck, variance }
  })
  const mean = sum(groups, (group) => group.mean)
  const weighted = (key: 'luck' | 'variance'): number =>
    Math.log1p(sum(groups, (group) => group.mean * group[key]) / mean)
  // Costs have a long upper tail, so the usual outcome is below the mean.
  const middle = mean * Math.exp(-weighted('luck') / 2)
  const deviation = Math.sqrt(weighted('variance'))
  const factor = Math.min(WIDEST, Math.exp(DEVIATIONS * deviation))
  return { range: { low: middle / factor, high: middle * factor }, deviation }
}
