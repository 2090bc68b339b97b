import { describe, expect, it } from 'vitest'
import { forecastPlan } from '../../src/shared/forecast/forecast.ts'
import type { Outlook } from '../../src/shared/forecast/outlook.ts'
import { applySplit, bestSplit } from '../../src/shared/forecast/split.ts'
import { type MeteredCall, stretchesOf } from '../../src/shared/forecast/stretches.ts'
import { learnUnitCosts } from '../../src/shared/forecast/unit-costs.ts'
import { learnWindowRates } from '../../src/shared/forecast/window-rates.ts'
import { forecastInWords } from '../../src/shared/forecast/words.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { FIRST_UNSEEN_SEED, forecastTrials, USUAL } from '../support/forecast-trials.ts'

const HOUR = 3_600_000

describe('learning what a token takes of a window', () => {
  const reading = (hour: number, usedPercent: number, resetHour = 99) => ({
    at: hour * HOUR,
    windows: [{ name: '5-hour', usedPercent, resetsAt: resetHour * HOUR }],
  })
  /** An hour's call of 1,000 tokens. */
  const call = (hour: number, from: number, to: number, more: Partial<MeteredCall> = {}) => ({
    agent: 'claude',
    startedAt: hour * HOUR,
    endedAt: (hour + 1) * HOUR,
    tokens: 1000,
    readings: [reading(hour, from), reading(hour + 1, to)],
    ...more,
  })
  const learned = (...calls: MeteredCall[]) =>
    Object.fromEntries(
      learnWindowRates(calls).map((rate) => [rate.agent, Math.round(rate.percentPerToken * 1000)]),
    )

  it('shares a rise between agents that worked side by side', () => {
    expect(learned(call(0, 0, 30), call(0, 0, 30), call(0, 0, 30))).toEqual({ claude: 10 })
  })

  it('tells models apart', () => {
    const small = { agent: 'claude:small' }
    expect(
      learned(call(0, 0, 10), call(1, 10, 14, small), call(2, 14, 28), call(2, 14, 28, small)),
    ).toEqual({ claude: 10, 'claude:small': 4 })
  })

  it('learns nothing across a reset, even one after which the window is fuller', () => {
    const across = call(1, 0, 0, { readings: [reading(1, 10), reading(2, 12, 104)] })
    expect(learned(call(0, 0, 10), across)).toEqual({ claude: 10 })
    expect(stretchesOf([across])[0]?.rises.size).toBe(0)
  })

  it('leaves out other use, between calls and during one', () => {
    expect(learned(call(0, 0, 10), call(3, 40, 50), call(4, 50, 85), call(5, 85, 95))).toEqual({
      claude: 10,
    })
  })

  it('leaves out the time of a call whose tokens were never reported', () => {
    expect(learned(call(0, 0, 20), call(0, 0, 20, { tokens: null }))).toEqual({})
  })

  it('learns nothing from a rise that may be rounding', () => {
    expect(learned(call(0, 7, 8), call(1, 8, 9))).toEqual({})
  })
})

describe('the forecast', () => {
  // A unit takes half an hour, 1,000 tokens, and 10% of the window, on either CLI.
  const samples = (agent: string, tasks: number, role: 'implement' | 'review' = 'implement') =>
    Array.from({ length: tasks }, (_, at) => ({
      agent,
      role,
      runId: `${at}`,
      units: 1,
      tokens: 1000,
      ms: HOUR / 2,
    }))
  const account = (provider: 'claude' | 'codex', usedPercent: number) => ({
    provider,
    state: 'ready' as const,
    until: null,
    quota: [{ name: '5-hour', usedPercent, resetsAt: 21 * HOUR }],
  })
  const outlook = (more: Partial<Outlook> = {}, run: Partial<Outlook['run']> = {}): Outlook => ({
    costs: {
      units: learnUnitCosts([
        ...samples('claude', 5),
        ...samples('codex', 5),
        ...samples('codex', 5, 'review'),
        ...samples('claude:new', 4),
      ]),
      rates: ['claude', 'codex'].map((agent) => ({
        agent,
        window: '5-hour',
        percentPerToken: 0.01,
        error: 0,
      })),
    },
    providers: [account('claude', 65), account('codex', 50)],
    run: { ...DEFAULT_SETTINGS.run, verify: 'off', agents: 1, ...run },
    settings: DEFAULT_SETTINGS,
    startsAt: 18 * HOUR,
    ...more,
  })
  const planOf = (tasks: number) =>
    planSchema.parse({
      tasks: Array.from({ length: tasks }, (_, at) => ({
        id: `t${at}`,
        title: `Task ${at}`,
        size: 'S',
        writes: [`${at}`],
      })),
    })
  const inWords = (tasks: number, given: Outlook, maxTokens: number | null = null) =>
    forecastInWords(
      forecastPlan(buildGraph(planOf(tasks)), given),
      { tokens: 0, maxTokens, others: 0, follows: false },
      { moment: (at) => new Date(at).toISOString().slice(11, 16), tokens: String },
    )

  it('says how much it takes, what is left, and how long it waits', () => {
    // 3.5 units fit before the reset, and the other 4.5 take 2 h 15 min after it.
    expect(inWords(8, outlook(), 9000).lines).toEqual([
      "About 66–96% of Claude's 5-hour window; 35% is left; expect one wait until 21:00; done by about 23:15.",
      'About 6600–9600 tokens, so it may pause at its ceiling of 9000.',
    ])
  })

  it.each<[string, number, Outlook, string]>([
    ['a plan that fits', 3, outlook(), 'expect no wait; done by about 19:30'],
    [
      'a reserve',
      3,
      outlook({ settings: { maxAgents: 8, reservePercent: 15 } }),
      'one wait until 21:00; done by about 21:30',
    ],
    [
      'a start after the reset',
      8,
      outlook({ startsAt: 22 * HOUR }),
      'it resets before the start; expect no wait; done by about 02:00',
    ],
    ['several resets', 16, outlook({}, { agents: 4 }), 'expect 2 waits, the first until 21:00'],
    [
      'a switch at the limit',
      8,
      outlook({}, { onLimit: 'switch' }),
      'expect no wait; done by about 22:00',
    ],
    [
      'a reviewer that runs out',
      3,
      outlook(
        { providers: [account('claude', 0), account('codex', 90)] },
        { verify: 'review', reviewer: 'codex' },
      ),
      "Codex's 5-hour window; 10% is left; expect one wait until 21:00; done by about 22:00",
    ],
    [
      'a limit with no reading',
      2,
      outlook({
        providers: [{ provider: 'claude', state: 'limited', until: 20 * HOUR, quota: [] }],
      }),
      'one wait until 20:00; done by about 21:00',
    ],
  ])('allows for %s', (_, tasks, given, expected) => {
    expect(inWords(tasks, given).lines[0]).toContain(expected)
  })

  it('gives no figure for a model with too little history', () => {
    expect(inWords(8, outlook({}, { agent: 'claude:new' }))).toEqual({
      lines: [],
      notes: [
        'Too little history to tell whether the quota will last. That takes 5 tasks finished by Claude (new).',
      ],
    })
  })

  it('promises no freedom from waits where it knows tokens and no window', () => {
    const { lines, notes } = inWords(8, outlook({ costs: { ...outlook().costs, rates: [] } }))
    expect(lines[0]).toBe('Done by about 22:00, if no limit is reached.')
    expect(notes).toContain(
      'The 5-hour window of Claude is left out: it has moved too little to go by.',
    )
  })

  const splitOf = (tasks: number, given: Outlook) => {
    const graph = buildGraph(planOf(tasks))
    return bestSplit(graph, given, forecastPlan(graph, given))
  }

  it.each([
    // Only 3 on Claude and 5 on Codex fit what is left of both.
    { tasks: 8, used: [65, 50], moved: 5 },
    { tasks: 12, used: [50, 30], moved: 7 },
  ])('finds the split of $tasks tasks that needs no wait', ({ tasks, used, moved }) => {
    const providers = [account('claude', used[0]!), account('codex', used[1]!)]
    const given = outlook({ providers }, { agents: 4 })
    const split = splitOf(tasks, given)!
    expect(split.taskIds).toHaveLength(moved)
    const applied = forecastPlan(buildGraph(applySplit(planOf(tasks), split)), given)
    expect(applied).toMatchObject({ prediction: { waits: [], endsAt: (18 + tasks / 8) * HOUR } })
  })

  it('offers no split that gains nothing, or that rests on what it does not know', () => {
    const { costs } = outlook()
    const signedOut = { ...account('codex', 0), state: 'signed-out' as const }
    const many = { agents: 4 }
    expect(splitOf(3, outlook({}, many))).toBeNull()
    expect(splitOf(8, outlook({ providers: [account('claude', 65), signedOut] }, many))).toBeNull()
    expect(
      splitOf(8, outlook({ costs: { ...costs, rates: costs.rates.slice(0, 1) } }, many)),
    ).toBeNull()
  })
})

it('holds the truth 8 times in 10, within a factor of two, on accounts with noise and other use', () => {
  const trials = forecastTrials(USUAL, FIRST_UNSEEN_SEED, 400)
  for (const key of ['tokens', '5-hour', 'weekly'] as const) {
    const ranges = trials.flatMap((trial) => trial[key] ?? [])
    expect(ranges.length, key).toBeGreaterThan(300)
    expect(ranges.filter(({ holds }) => holds).length / ranges.length, key).toBeGreaterThanOrEqual(
      0.8,
    )
    expect(Math.max(...ranges.map(({ width }) => width)), key).toBeLessThan(2 + 1e-9)
  }
})
