import { type Forecast, forecastPlan } from '../../shared/forecast/forecast.ts'
import { othersAtWork, startOf } from '../../shared/forecast/outlook.ts'
import { bestSplit, type Split } from '../../shared/forecast/split.ts'
import { buildGraph } from '../../shared/plan/graph.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import type { RunView } from '../../shared/views/run.ts'
import type { App } from '../app/app.ts'

export interface ReviewForecast {
  plan: Plan
  forecast: Forecast
  split: Split | null
  others: number
}

/** For the version in review. Null if none is. */
export async function forecastAtReview(app: App, run: RunView): Promise<ReviewForecast | null> {
  if (run.reviewId === null) return null
  const { versions, current, costs } = await app.call('run.plan', { runId: run.id })
  const plan = versions.find(({ number }) => number === current)?.plan
  if (!plan || !costs) return null
  const { providers, settings, runs } = await app.call('overview', {})
  const startsAt = startOf(run, Date.now())
  const outlook = { costs, providers, run: run.settings, settings, startsAt }
  const graph = buildGraph(plan)
  const forecast = forecastPlan(graph, outlook)
  const split = bestSplit(graph, outlook, forecast)
  return { plan, forecast, split, others: othersAtWork(runs, run.id) }
}
