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
