import { randomBytes } from 'node:crypto'
import { basename } from 'node:path'
import type { Constraint } from '../../shared/plan/constraints.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import { placeInWords } from '../../shared/views/queue.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { inheritTasks } from '../tasks/rows.ts'
import { type Backend, decide } from './backend.ts'

type Particulars = Pick<
  RunRow,
  | 'title'
  | 'repo'
  | 'base'
  | 'branch'
  | 'naming'
  | 'settings'
  | 'commands'
  | 'preflight'
  | 'assumptions'
  | 'document'
>

export function newRun(
  store: Store,
  particulars: Particulars,
  head = particulars.base.commit,
): RunRow {
  const id = randomBytes(5).toString('hex')
  return {
    id,
    runId: id,
    createdAt: store.now(),
    head,
    startedFrom: head === particulars.base.commit ? null : head,
    commandsAtStart: particulars.commands,
    needs: null,
    workerPlatform: null,
    fork: null,
    baseline: 'running',
    baselineFailures: [],
    trouble: null,
    refineFailure: null,
    paused: false,
    cancelled: false,
    replan: null,
    keepPlan: false,
    stopRefining: false,
    pausedBeforeReplan: false,
    endedBeforeReplan: null,
    first: false,
    queued: null,
    followed: null,
    rank: null,
    told: [],
    notifyFailure: null,
    pausedAfterWave: false,
    archived: false,
    approved: null,
    approvedAt: null,
    predictedMs: null,
    admitted: -1,
    delivery: null,
    delivered: [],
    outlook: null,
    builtOn: null,
    outlived: [],
    report: null,
    reportedHead: null,
    movingTo: null,
    tipSeen: true,
    noticedTip: null,
    ...particulars,
  }
}

export function recordRun(
  backend: Backend,
  run: RunRow,
  spec: string,
  seed: { initialPlan?: Plan; constraints?: Constraint[] },
  landedTasks: readonly TaskRow[] = [],
): void {
  const { store, engine, conductor, surface } = backend
  const { id, title, createdAt, repo, base, settings, commands } = run
  const {
    minParallelizationScore,
    maxRefinementIterations,
    requireReview,
    failurePolicy,
    waveRetryLimit,
  } = settings
  const config = {
    minParallelizationScore,
    maxRefinementIterations,
    requireReview,
    failurePolicy,
    waveRetryLimit,
  }
  const listed = {
    id,
    title,
    createdAt,
    repo: repo.root,
    repoName: basename(repo.root),
    archived: false,
  }
  store.index.add(
    {
      ...listed,
      status: 'planning',
      headline: '',
      settled: false,
      wakesAt: null,
      queued: null,
      digest: null,
      attention: null,
      endedAt: null,
    },
    spec,
  )
  store.runs.put(run)
  const takenIds = inheritTasks(store, id, landedTasks).map(({ task }) => task.id)
  decide(backend, id, () => {
    engine.start(
      conductor,
      { ...seed, config, agents: settings.agents, protect: commands.protect, takenIds },
      { id, by: surface },
    )
    if (run.fork)
      return `Forked the run from ${run.fork.of.id} before its wave ${run.fork.wave + 1}, at ${run.head.slice(0, 7)}.`
    if (run.queued) return `Queued the run to start ${placeInWords(run.queued, createdAt)}.`
    const landed =
      run.head === base.commit
        ? ''
        : `, with the work that had landed up to ${run.head.slice(0, 7)}`
    return `Started the run from ${base.branch ?? 'a detached HEAD'} at ${base.commit.slice(0, 7)}${landed}.`
  })
}
