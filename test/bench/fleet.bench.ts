// Whole runs through the built app: real git, real keepers, and scripted agents that take a set time.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseArgs } from 'node:util'
import { readClaim } from '../../src/main/process/job-files.ts'
import type { Rule } from '../../src/main/scripted/scenario.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { type Plan, planSchema, type PlanTask, SIZE_WEIGHTS } from '../../src/shared/plan/schema.ts'
import { simulate } from '../../src/shared/plan/simulate.ts'
import { createRepository, isolatedGit, temporaryFolder } from '../support/repository.ts'
import { judged, reviewsOf } from '../support/review.ts'

const built = (path: string) => import(new URL(`../../dist/main/${path}.js`, import.meta.url).href)
const { openApp }: typeof import('../../src/main/app/open-app.ts') = await built('app/open-app')
const { scriptedEnvironment }: typeof import('../../src/main/scripted/environment.ts') =
  await built('scripted/environment')
const { readCalls }: typeof import('../../src/main/scripted/calls.ts') =
  await built('scripted/calls')

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    // Runs may share the machine to save time. On few cores that adds to each one's overhead.
    'at-once': { type: 'string', default: '2' },
    'eager-only': { type: 'boolean', default: false },
    tasks: { type: 'string', default: '12,30,100' },
  },
})
const wanted = (part: string) => positionals.length === 0 || positionals.includes(part)
Object.assign(process.env, isolatedGit)

const UNIT_MS = 5000
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? NaN

/** Sizes S, M and L are equally likely, and so are 0, 1 and 2 dependencies on earlier tasks. */
function seededPlan(count: number, seed: number): Plan {
  let state = seed * 7919 + count
  const below = (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * bound)
  }
  const tasks = Array.from({ length: count }, (_, index) => ({
    id: `t${index}`,
    title: `Task ${index}`,
    size: 'SML'[below(3)],
    writes: [`t${index}.txt`],
    dependsOn: [...new Set(Array.from({ length: index && below(3) }, () => `t${below(index)}`))],
  }))
  return planSchema.parse({ title: 'Benchmark', tasks })
}

interface Trial {
  plan: Plan
  agents: number
  scheduling?: 'eager' | 'waves'
  unitMs?: number
  checks?: string[]
  quickChecks?: string[]
  maxChecks?: number
  /** The default verification and sandbox, in place of none. */
  asByDefault?: boolean
  repo?: string
  /** Tasks whose first try the suite rejects. */
  failing?: string[]
}

/** Timed from the approval of the plan until the run has settled and its worktrees are gone. */
async function play({ plan, agents, scheduling = 'eager', unitMs = UNIT_MS, ...trial }: Trial) {
  const rules = plan.tasks.map(({ id, size }): Rule => ({
    match: { task: id },
    turns: [trial.failing?.includes(id) ? 'BROKEN' : id, id].map((content, turn) => ({
      steps: [{ pause: (turn ? 1 : SIZE_WEIGHTS[size]) * unitMs }, { write: `${id}.txt`, content }],
    })),
  }))
  rules.unshift(reviewsOf('*', judged(['met'])))
  const script = temporaryFolder()
  const env = {
    PATH: process.env.PATH,
    HOME: script,
    ...isolatedGit,
    ...scriptedEnvironment({ rules }, script),
  }
  const app = await openApp({ home: temporaryFolder(), env, surface: 'command line' })
  try {
    await app.call('settings.update', { patch: { maxChecks: trial.maxChecks ?? 1 } })
    const { runId } = await app.call('run.start', {
      repo: trial.repo ?? createRepository().root,
      spec: 'Benchmark',
      brought: { plan, assumptions: [] },
      settings: {
        agents,
        scheduling,
        closingReport: false,
        ...(trial.asByDefault
          ? { verify: 'review', permissions: 'sandbox' }
          : { verify: 'off', permissions: 'edit' }),
      },
      commands: { checks: trial.checks ?? ['exit 0'], quickChecks: trial.quickChecks ?? [] },
      consent: true,
    })
    const { reviewId } = await app.follow(runId)
    const startedAt = Date.now()
    await app.call('run.review', { runId, reviewId: reviewId ?? '', answer: { action: 'approve' } })
    const { status, headline } = await app.follow(runId)
    const ms = Date.now() - startedAt
    if (status !== 'done') throw new Error(`The run ended as ${status}: ${headline}`)
    const record = (await app.call('run.export', { runId }))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const checks = record.filter(({ type, stage }) => type === 'check' && stage !== 'base')
    const launches: number[] = []
    for (const { type, id } of record) {
      if (type === 'call')
        launches.push(
          readClaim(dirname(await app.call('call.log', { callId: id })))?.startedAt ?? NaN,
        )
    }
    return { ms, checks, calls: readCalls(script), launches }
  } finally {
    await app.close({ agents: 'stop' })
  }
}

async function inLanes<Case, Result>(cases: Case[], each: (trial: Case) => Promise<Result>) {
  const queue = cases.entries()
  const results: Result[] = []
  await Promise.all(
    Array.from({ length: Number(values['at-once']) }, async (_, lane) => {
      await new Promise((resolve) => setTimeout(resolve, lane * 2300))
      for (const [at, trial] of queue) results[at] = await each(trial)
    }),
  )
  return results
}

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0)
const nominalMs = ({ size }: PlanTask) => SIZE_WEIGHTS[size] * UNIT_MS

function lowerBoundMs(plan: Plan, agents: number, duration = nominalMs): number {
  const criticalPath = simulate(buildGraph(plan), { agents: Infinity, duration }).time
  return Math.max(sum(plan.tasks.map(duration)) / agents, criticalPath)
}

/** What each agent really took, from its launch to its last word. Its start-up counts as the mean. */
function measuredMs({ calls, launches }: Awaited<ReturnType<typeof play>>) {
  const startUp = (sum(calls.map(({ startedAt }) => startedAt)) - sum(launches)) / calls.length
  return ({ id }: PlanTask) => {
    const { startedAt, finishedAt = NaN } = calls.find(({ task }) => task === id)!
    return finishedAt - startedAt + startUp
  }
}

async function scheduling(): Promise<void> {
  const cases = values.tasks
    .split(',')
    .flatMap((count) => [4, 8].map((agents) => ({ tasks: Number(count), agents })))
  const seedsOf = (tasks: number) => (tasks >= 100 ? [1] : [1, 2, 3, 4, 5])
  const modes = values['eager-only'] ? (['eager'] as const) : (['eager', 'waves'] as const)
  const trials = cases.flatMap(({ tasks, agents }) =>
    seedsOf(tasks).flatMap((seed) =>
      modes.map((scheduling) => ({
        tasks,
        agents,
        seed,
        scheduling,
        plan: seededPlan(tasks, seed),
        ms: 0,
        measuredBound: 0,
      })),
    ),
  )
  const longestFirst = trials.toSorted((a, b) => b.tasks / b.agents - a.tasks / a.agents)
  await inLanes(longestFirst, async (trial) => {
    const played = await play(trial)
    trial.ms = played.ms
    trial.measuredBound = lowerBoundMs(trial.plan, trial.agents, measuredMs(played))
  })

  console.log(
    `Targets at 30 tasks: within 1.05 of the bound on 4 slots and 1.08 on 8, and 15% sooner than waves. ${values['at-once']} runs at once.`,
  )
  console.table(
    cases.map(({ tasks, agents }) => {
      const own = trials.filter((trial) => trial.tasks === tasks && trial.agents === agents)
      const eager = own.filter((trial) => trial.scheduling === 'eager')
      const wavesMs = (seed: number) =>
        own.find((trial) => trial.seed === seed && trial.scheduling === 'waves')?.ms ?? NaN
      const over = (ratio: (trial: (typeof eager)[number]) => number) => median(eager.map(ratio))
      return {
        tasks,
        slots: agents,
        seeds: eager.length,
        'eager s': Number(over(({ ms }) => ms / 1000).toFixed(1)),
        '× bound': Number(over(({ ms, plan }) => ms / lowerBoundMs(plan, agents)).toFixed(3)),
        "with the agents' start-up in it": Number(
          over(({ ms, measuredBound }) => ms / measuredBound).toFixed(3),
        ),
        '× bound with no overhead': Number(
          over(
            ({ plan }) =>
              (simulate(buildGraph(plan), { agents }).time * UNIT_MS) / lowerBoundMs(plan, agents),
          ).toFixed(3),
        ),
        ...(!values['eager-only'] && {
          '% sooner than waves': Number(
            over(({ ms, seed }) => 100 * (1 - ms / wavesMs(seed))).toFixed(1),
          ),
        }),
      }
    }),
  )
}

function largeRepository(files: number): string {
  const repo = createRepository()
  for (let file = 0; file < files; file++) {
    const folder = join(repo.root, 'src', `module-${file % 100}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `file-${file}.js`), `export const value = ${file}\n`.repeat(40))
  }
  repo.commit({})
  return repo.root
}

/** A chain, so that every step of every task is on the clock: from one agent's end to the next one's start. */
async function overhead(): Promise<void> {
  const tasks = Array.from({ length: 12 }, (_, at) => ({
    id: `t${at}`,
    title: `Task ${at}`,
    dependsOn: at ? [`t${at - 1}`] : [],
  }))
  const rows = []
  for (const asByDefault of [false, true]) {
    for (const files of [0, 10_000]) {
      const plan = planSchema.parse({ tasks })
      const { calls, launches } = await play({
        plan,
        agents: 4,
        unitMs: 0,
        repo: largeRepository(files),
        asByDefault,
      })
      // With a reviewer a task is two calls, and Downbeat works after each.
      const gapsUntil = (starts: number[]) =>
        tasks
          .slice(0, -1)
          .map(({ id }) =>
            calls.reduce(
              (gaps, { task, finishedAt = NaN }, at) =>
                task === id ? gaps + (starts[at + 1] ?? NaN) - finishedAt : gaps,
              0,
            ),
          )
      const own = gapsUntil(launches)
      rows.push({
        settings: asByDefault ? 'review, sandbox' : 'off, edit',
        files: files + 1,
        'median ms': median(own),
        'worst ms': Math.max(...own),
        "with the agents' start-up": median(gapsUntil(calls.map(({ startedAt }) => startedAt))),
      })
    }
  }
  console.log(
    "Downbeat's time for each task, from one agent's last word until the next is launched. Targets with no review: 350 ms, and 500 ms at 10,001 files.",
  )
  console.table(rows)
}

/** Smallest first, since the peak is the process's own. */
async function growth(): Promise<void> {
  const rows = []
  for (const tasks of [10, 100, 1000]) {
    const before = process.cpuUsage()
    const { ms } = await play({ plan: seededPlan(tasks, 1), agents: 4, unitMs: 0 })
    const { user, system } = process.cpuUsage(before)
    rows.push({
      tasks,
      'ms for each task': Math.round(ms / tasks),
      "the app's CPU ms for each": Math.round((user + system) / 1000 / tasks),
      'peak MB': Math.round(process.resourceUsage().maxRSS / 1024),
    })
  }
  console.log('Instant agents on 4 slots.')
  console.table(rows)
}

async function slowChecks(): Promise<void> {
  const plan = seededPlan(30, 1)
  const everyFifth = plan.tasks.filter((_, at) => at % 5 === 4).map(({ id }) => id)
  const cases = [
    { name: 'none fails' },
    { name: 'none fails, instant quickChecks', quickChecks: ['exit 0'] },
    { name: 'none fails, maxChecks 2', maxChecks: 2 },
    { name: 'one in five fails, and the output names its file', failing: everyFifth },
    { name: 'one in five fails, with no output', failing: everyFifth, flag: '-q' },
  ]
  const rows = await inLanes(cases, async ({ name, flag = '-l', ...trial }) => {
    const slow = `sleep 4; ! git grep ${flag} BROKEN`
    const { ms, checks, calls } = await play({
      plan,
      agents: 8,
      unitMs: 1000,
      checks: [slow],
      ...trial,
    })
    const repaired = [...Map.groupBy(calls, ({ task }) => task)].filter(([, own]) => own.length > 1)
    return {
      case: name,
      'full runs': checks.filter(({ command }) => command === slow).length,
      s: Math.round(ms / 1000),
      repairs: calls.length - plan.tasks.length,
      'of the wrong task': repaired.filter(([task]) => !trial.failing?.includes(task ?? '')).length,
    }
  })
  console.log('30 tasks on 8 slots, 1 s for each unit of size, and a suite of 4 s.')
  console.table(rows)
}

if (wanted('growth')) await growth()
if (wanted('overhead')) await overhead()
if (wanted('checks')) await slowChecks()
if (wanted('scheduling')) await scheduling()
