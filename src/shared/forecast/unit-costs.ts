import type { UnitCost } from '../views/forecast.ts'
import { sum } from './sum.ts'

/** All that one agent did in one role for a task that landed. */
export interface Sample extends Pick<UnitCost, 'agent' | 'role' | 'tokens' | 'ms'> {
  runId: string
  /** The weight of the task's size. */
  units: number
}

export const LEAST_TASKS = 5
/** Models and habits change, so older tasks are forgotten. */
const MOST_TASKS = 80
/** A few runs cannot show how much runs differ, so this counts as two more that differ so much. */
const USUAL_DRIFT = { deviation: 0.15, runs: 2 }

/** `samples` come oldest first. */
export function learnUnitCosts(samples: readonly Sample[]): UnitCost[] {
  const counted = samples.filter(({ tokens }) => tokens > 0)
  return [...Map.groupBy(counted, ({ agent, role }) => `${role} ${agent}`).values()].flatMap(
    (all) => (all[0] && all.length >= LEAST_TASKS ? costOf(all[0], all.slice(-MOST_TASKS)) : []),
  )
}

const perUnit = (samples: Sample[], key: 'tokens' | 'ms'): number =>
  sum(samples, (sample) => sample[key]) / sum(samples, ({ units }) => units)

function costOf({ agent, role }: Sample, samples: Sample[]): UnitCost {
  const tokens = perUnit(samples, 'tokens')
  const variance =
    sum(samples, (one) => (one.tokens / one.units / tokens - 1) ** 2) / (samples.length - 1)
  const runs = [...Map.groupBy(samples, ({ runId }) => runId).values()]
  // The mean of a short run strays by its tasks' own spread, which is no drift.
  const excess = sum(
    runs,
    (run) => (perUnit(run, 'tokens') / tokens - 1) ** 2 - variance / run.length,
  )
  const drift = Math.sqrt(
    (Math.max(0, excess) + USUAL_DRIFT.runs * USUAL_DRIFT.deviation ** 2) /
      (runs.length - 1 + USUAL_DRIFT.runs),
  )
  return {
    agent,
    role,
    tokens,
    ms: perUnit(samples, 'ms'),
    spread: Math.sqrt(variance),
    drift,
    tasks: samples.length,
    runs: runs.length,
  }
}
