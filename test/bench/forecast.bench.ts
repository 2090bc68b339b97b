import { forecastPlan } from '../../src/shared/forecast/forecast.ts'
import type { Outlook } from '../../src/shared/forecast/outlook.ts'
import { bestSplit } from '../../src/shared/forecast/split.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { DEFAULT_SETTINGS, providerSchema } from '../../src/shared/settings.ts'
import { FIRST_UNSEEN_SEED, forecastTrials, USUAL } from '../support/forecast-trials.ts'
import type { Conditions } from '../support/simulated-account.ts'

const ACCOUNTS = 1000
const firstSeed = process.argv.includes('tune') ? 1 : FIRST_UNSEEN_SEED

const CASES: Record<string, Partial<Conditions>> = {
  usual: {},
  'no other use': { otherUse: 0 },
  'other use half the time': { otherUse: 0.5 },
  'other use all the time': { otherUse: 1 },
  '2 runs of history': { runs: 2 },
  '20 runs of history': { runs: 20 },
  'plans of 1 to 3 tasks': { tasks: [1, 3] },
  'task noise 0.8': { taskNoise: 0.8 },
  'run noise 0.4': { runNoise: 0.4 },
}

const percent = (flags: boolean[]) =>
  Math.round((100 * flags.filter(Boolean).length) / flags.length)
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN

const rows = Object.entries(CASES).map(([name, changes]) => {
  const trials = forecastTrials({ ...USUAL, ...changes }, firstSeed, ACCOUNTS)
  const ranges = (key: 'tokens' | '5-hour' | 'weekly') =>
    trials.flatMap((trial) => trial[key] ?? [])
  const held = (key: Parameters<typeof ranges>[0]) =>
    `${percent(ranges(key).map(({ holds }) => holds))}% of ${ranges(key).length}`
  const widths = [...ranges('tokens'), ...ranges('5-hour'), ...ranges('weekly')].map(
    ({ width }) => width,
  )
  return {
    name,
    tokens: held('tokens'),
    '5-hour': held('5-hour'),
    weekly: held('weekly'),
    'width: median, most': `${median(widths).toFixed(2)}, ${Math.max(...widths).toFixed(2)}`,
    'warned %': percent(trials.map(({ isRough }) => isRough)),
    'waited %': percent(trials.map(({ waited }) => waited)),
    'waits foreseen %': percent(
      trials.filter(({ waited }) => waited).map((trial) => trial.waitForecast),
    ),
    'false waits %': percent(
      trials.filter(({ waited }) => !waited).map((trial) => trial.waitForecast),
    ),
    'median time error %': Math.round(100 * median(trials.map(({ timeError }) => timeError))),
  }
})

console.log(
  `How often each range held the truth, on ${ACCOUNTS} simulated accounts from seed ${firstSeed}`,
)
console.table(rows)

const HOUR = 3_600_000
const agents = providerSchema.options
const cost = { tokens: 1000, ms: HOUR / 10, spread: 0.4, drift: 0.15, tasks: 50, runs: 8 }
const outlook: Outlook = {
  costs: {
    units: agents.flatMap((agent) =>
      (['implement', 'review'] as const).map((role) => ({ agent, role, ...cost })),
    ),
    rates: agents.map((agent) => ({ agent, window: '5-hour', percentPerToken: 0.002, error: 0.1 })),
  },
  providers: agents.map((provider) => ({
    provider,
    state: 'ready',
    until: null,
    quota: [{ name: '5-hour', usedPercent: 80, resetsAt: 3 * HOUR }],
  })),
  run: DEFAULT_SETTINGS.run,
  settings: DEFAULT_SETTINGS,
  startsAt: 0,
}

console.log('Forecasting a plan and searching for its split, median of 5')
console.table(
  [8, 30, 200, 2000].map((length) => {
    const tasks = Array.from({ length }, (_, at) => ({
      id: `t${at}`,
      title: `Task ${at}`,
      writes: [`${at}.ts`],
      dependsOn: at > 0 ? [`t${at >> 1}`] : [],
    }))
    const graph = buildGraph(planSchema.parse({ tasks }))
    const timings = Array.from({ length: 5 }, () => {
      const start = performance.now()
      bestSplit(graph, outlook, forecastPlan(graph, outlook))
      return performance.now() - start
    })
    return { tasks: length, ms: Math.round(median(timings)) }
  }),
)
