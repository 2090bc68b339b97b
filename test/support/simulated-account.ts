import type { MeteredCall } from '../../src/shared/forecast/stretches.ts'
import type { Sample } from '../../src/shared/forecast/unit-costs.ts'
import { type Plan, planSchema, SIZE_WEIGHTS } from '../../src/shared/plan/schema.ts'
import type { Reading } from '../../src/shared/views/provider.ts'

// An account that is played minute by minute. It shares no arithmetic with the estimator.

export interface Conditions {
  /** Finished runs, of 4 to 12 tasks each. */
  runs: number
  /** The least and most tasks in the plan that is forecast. */
  tasks: [number, number]
  /** Deviations of the logarithm of tokens: for each task, and for each run as a whole. */
  taskNoise: number
  runNoise: number
  /** The part of the time in which somebody else uses the account, as hard as 1 to 2 agents. */
  otherUse: number
}

const MINUTE = 60_000
const AGENTS = ['claude:large', 'claude:small'] as const

export function simulatedAccount(seed: number, conditions: Conditions) {
  let state = Math.imul(seed, 0x9e3779b1)
  const random = () => {
    state = (state + 0x6d2b79f5) | 0
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32
  }
  const between = (low: number, high: number) => low + (high - low) * random()
  const whole = (low: number, high: number) => Math.floor(between(low, high + 1))
  const noise = (deviation: number) =>
    Math.exp(deviation * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()))

  const unitTokens = between(20_000, 80_000)
  const unitMinutes = between(3, 8)
  const unitPercent = between(1, 5)
  // Sizes are a planner's guess: an L is not four times an S.
  const sizePower = between(0.8, 1.2)
  const price = { 'claude:large': 1, 'claude:small': between(0.2, 0.6) }
  const windows = [
    { name: '5-hour', minutes: 300, scale: 1, used: 0, resetsAt: 0 },
    { name: 'weekly', minutes: 7 * 24 * 60, scale: between(0.06, 0.12), used: 0, resetsAt: 0 },
  ]
  const calls: MeteredCall[] = []
  const samples: Sample[] = []
  let minute = 0
  let otherRate = 0

  const isClosed = () => windows.some(({ used }) => used >= 100)
  const read = (): Reading => ({
    at: minute * MINUTE,
    windows: windows.map(({ name, used, resetsAt }) => ({
      name,
      usedPercent: Math.min(100, Math.round(used)),
      resetsAt: resetsAt * MINUTE,
    })),
  })
  function spend(percent: number) {
    for (const window of windows) {
      if (window.resetsAt <= minute) window.resetsAt = minute + window.minutes
      window.used += percent * window.scale
    }
  }
  function tick() {
    // Other use comes in sittings of about half an hour.
    const { otherUse } = conditions
    if (
      otherRate > 0 ? otherUse < 1 && random() < 1 / 30 : random() < otherUse / (1 - otherUse) / 30
    )
      otherRate = otherRate > 0 ? 0 : (between(1, 2) * unitPercent) / unitMinutes
    if (otherRate > 0 && !isClosed()) spend(otherRate * (otherUse < 1 ? 1 : 0.5))
    minute++
    for (const window of windows) if (window.resetsAt <= minute) window.used = 0
  }

  function draftPlan([least, most]: [number, number]): Plan {
    const tasks = Array.from({ length: whole(least, most) }, (_, at) => ({
      id: `t${at}`,
      title: `Task ${at}`,
      size: 'SMML'[whole(0, 3)],
      writes: [`t${at}.txt`],
      dependsOn: at > 0 && random() < 0.5 ? [`t${whole(0, at - 1)}`] : [],
      agent: AGENTS[random() < 0.7 ? 0 : 1],
    }))
    return planSchema.parse({ tasks })
  }

  function carryOut(plan: Plan, agents: number) {
    const runId = `run at ${minute}`
    const runNoise = noise(conditions.runNoise)
    const jobs = plan.tasks.map((task) => {
      const agent = AGENTS.find((name) => name === task.agent)!
      const size = SIZE_WEIGHTS[task.size] ** sizePower * runNoise * noise(conditions.taskNoise)
      const minutes = Math.ceil(size * unitMinutes * noise(0.2))
      // The window also counts cached tokens, which the tokens do not.
      const percent = size * unitPercent * price[agent] * noise(0.15)
      const call = null as MeteredCall | null
      return { task, agent, tokens: size * unitTokens, percent, minutes, left: minutes, call }
    })
    const truth = { tokens: 0, '5-hour': 0, weekly: 0, waited: false, endsAt: 0 }
    const isDone = (id: string) => jobs.some(({ task, left }) => task.id === id && left === 0)
    while (jobs.some(({ left }) => left > 0)) {
      truth.waited ||= isClosed()
      const working = jobs
        .filter(({ task, left }) => !isClosed() && left > 0 && task.dependsOn.every(isDone))
        .sort((a, b) => Number(a.left === a.minutes) - Number(b.left === b.minutes))
        .slice(0, agents)
      for (const job of working) {
        spend(0)
        job.call ??= {
          agent: job.agent,
          startedAt: minute * MINUTE,
          endedAt: 0,
          tokens: 0,
          readings: [read()],
        }
      }
      for (const job of working) {
        // A call spends more as its context grows.
        const part = (0.5 + (job.minutes - job.left + 0.5) / job.minutes) / job.minutes
        spend(job.percent * part)
        job.call!.tokens! += job.tokens * part
        job.left--
      }
      tick()
      for (const job of jobs) {
        if (!job.call || (job.left > 0 && !isClosed())) continue
        calls.push({
          ...job.call,
          endedAt: minute * MINUTE,
          readings: [...job.call.readings, read()],
        })
        job.call = null
      }
    }
    for (const { task, agent, tokens, percent, minutes } of jobs) {
      const units = SIZE_WEIGHTS[task.size]
      samples.push({ runId, agent, role: 'implement', units, tokens, ms: minutes * MINUTE })
      truth.tokens += tokens
      truth['5-hour'] += percent
      truth.weekly += percent * windows[1]!.scale
    }
    return { ...truth, endsAt: minute * MINUTE }
  }

  function rest(minutes: number) {
    for (let left = minutes; left > 0; left--) tick()
  }

  for (let run = 0; run < conditions.runs; run++) {
    carryOut(draftPlan([4, 12]), whole(1, 4))
    rest(whole(30, 1200))
  }
  // The planner's call, which brings a fresh reading to the review.
  spend(0)
  return { calls, samples, reading: read(), plan: draftPlan(conditions.tasks), carryOut }
}
