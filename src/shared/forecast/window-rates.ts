import type { WindowRate } from '../views/forecast.ts'
import { type MeteredCall, stretchesOf } from './stretches.ts'
import { sum } from './sum.ts'

interface Measure {
  rises: Map<string, number>
  tokens: Map<string, number>
}

/** What a window gains while Downbeat rests for longer is somebody else's doing. */
export const MOST_IDLE_MS = 10 * 60_000
/** Readings are whole percentages, so a smaller rise is mostly rounding. */
const LEAST_RISE = 3
const BATCH_RISE = 5
/** Other use of the account only ever adds. A batch that cost so much more than a cheap one has some. */
const CHEAP_QUANTILE = 0.2
const CROWDED = 1.3
const ROUNDS = 12

/** From the calls to one provider. */
export function learnWindowRates(calls: readonly MeteredCall[]): WindowRate[] {
  const measures = stretchesOf(calls).flatMap(({ rises, tokens, idleMs }) =>
    tokens && idleMs <= MOST_IDLE_MS ? { rises, tokens } : [],
  )
  const windows = [...new Set(measures.flatMap(({ rises }) => [...rises.keys()]))]
  const [finest] = windows.toSorted((a, b) => riseOf(measures, b) - riseOf(measures, a))
  if (finest === undefined || riseOf(measures, finest) < LEAST_RISE) return []
  const read = measures.filter(({ rises }) => rises.has(finest))
  const batches = inBatches(read, finest)
  const rates = fit(batches, finest)

  // A long window moves too slowly to tell Downbeat's use from others'. But all use moves it in
  // step with the shortest, so the ratio of the two holds whoever spent.
  return [...rates].flatMap(([agent, rate]) => {
    const own = (measure: Measure): number => partOf(measure, agent, rates)
    const error = 0.3 / Math.sqrt(sum(batches, own))
    return windows.flatMap((window) => {
      const both = read.filter(({ rises }) => rises.has(window))
      const [rise, fine] = [riseOf(both, window, own), riseOf(both, finest, own)]
      if (rise < LEAST_RISE || fine < LEAST_RISE || rate <= 0) return []
      const percentPerToken = (rate * rise) / fine
      return { agent, window, percentPerToken, error: Math.hypot(error, 1 / rise) }
    })
  })
}

const riseOf = (
  measures: Measure[],
  window: string,
  weight: (measure: Measure) => number = () => 1,
): number => sum(measures, (measure) => weight(measure) * (measure.rises.get(window) ?? 0))

const tokensIn = ({ tokens }: Measure): number => sum(tokens.values(), (amount) => amount)

const expectedOf = ({ tokens }: Measure, rates: Map<string, number>): number =>
  sum(tokens, ([agent, amount]) => amount * (rates.get(agent) ?? 0))

/** How much of a rise is one agent's, from 0 to 1. */
const partOf = (measure: Measure, agent: string, rates: Map<string, number>): number =>
  ((measure.tokens.get(agent) ?? 0) * (rates.get(agent) ?? 0)) / (expectedOf(measure, rates) || 1)

/** Joins neighbours by their tokens. Joining by their rise would favour those that were rounded up. */
function inBatches(measures: Measure[], window: string): Measure[] {
  const enough = (BATCH_RISE * sum(measures, tokensIn)) / riseOf(measures, window)
  const groups: Measure[][] = []
  let spent = Infinity
  for (const measure of measures) {
    if (spent >= enough) {
      groups.push([])
      spent = 0
    }
    groups.at(-1)?.push(measure)
    spent += tokensIn(measure)
  }
  if (spent < enough / 2) groups.at(-2)?.push(...(groups.pop() ?? []))
  return groups.map((group) => {
    const tokens = new Map<string, number>()
    for (const [agent, amount] of group.flatMap((measure) => [...measure.tokens]))
      tokens.set(agent, (tokens.get(agent) ?? 0) + amount)
    return { rises: new Map([[window, riseOf(group, window)]]), tokens }
  })
}

/** Corrects each agent's rate in turn, by the batches in which it had the most part. */
function fit(batches: Measure[], window: string): Map<string, number> {
  const overall = riseOf(batches, window) / (sum(batches, tokensIn) || Infinity)
  const rates = new Map(
    batches.flatMap(({ tokens }) => [...tokens.keys()].map((agent) => [agent, overall])),
  )
  for (let round = 0; round < ROUNDS; round++) {
    for (const [agent, rate] of rates) {
      const ratios = batches.map((batch) => ({
        value: riseOf([batch], window) / (expectedOf(batch, rates) || 1),
        weight: partOf(batch, agent, rates) ** 2,
      }))
      const cheap = quantile(ratios, CHEAP_QUANTILE)
      const undisturbed = ratios.filter(({ value }) => cheap <= 0 || value <= CROWDED * cheap)
      rates.set(agent, rate * Math.max(0, quantile(undisturbed, 0.5)))
    }
  }
  return rates
}

function quantile(items: { value: number; weight: number }[], share: number): number {
  let left = share * sum(items, ({ weight }) => weight)
  return (
    items
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => a.value - b.value)
      .find(({ weight }) => (left -= weight) <= 0)?.value ?? 0
  )
}
