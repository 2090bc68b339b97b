import { forecastPlan } from '../../src/shared/forecast/forecast.ts'
import { learnUnitCosts } from '../../src/shared/forecast/unit-costs.ts'
import { learnWindowRates } from '../../src/shared/forecast/window-rates.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { type Conditions, simulatedAccount } from './simulated-account.ts'

export const USUAL: Conditions = {
  runs: 8,
  tasks: [6, 14],
  taskNoise: 0.4,
  runNoise: 0.15,
  otherUse: 0.2,
}

/** The estimator's constants were chosen on seeds below this one. */
export const FIRST_UNSEEN_SEED = 100_000

/** Forecasts one more plan on each of so many accounts, and then carries it out. */
export function forecastTrials(conditions: Conditions, firstSeed: number, accounts: number) {
  return Array.from({ length: accounts }, (_, at) => {
    const { calls, samples, reading, plan, carryOut } = simulatedAccount(firstSeed + at, conditions)
    const forecast = forecastPlan(buildGraph(plan), {
      costs: { units: learnUnitCosts(samples), rates: learnWindowRates(calls) },
      providers: [{ provider: 'claude', state: 'ready', until: null, quota: reading.windows }],
      run: { ...DEFAULT_SETTINGS.run, verify: 'off' },
      settings: DEFAULT_SETTINGS,
      startsAt: reading.at,
    })
    if (forecast.kind !== 'ready') return []
    const { tokens, windows, waits, endsAt } = forecast.prediction
    const truth = carryOut(plan, DEFAULT_SETTINGS.run.agents)
    const judge = (range: { low: number; high: number } | undefined, actual: number) =>
      range && { holds: range.low <= actual && actual <= range.high, width: range.high / range.low }
    const share = (name: '5-hour' | 'weekly') =>
      judge(windows.find((window) => window.name === name)?.share, truth[name])
    return {
      tokens: judge(tokens, truth.tokens),
      '5-hour': share('5-hour'),
      weekly: share('weekly'),
      isRough: forecast.isRough,
      waited: truth.waited,
      waitForecast: waits.length > 0,
      timeError: Math.abs((endsAt - reading.at) / (truth.endsAt - reading.at) - 1),
    }
  }).flat()
}
