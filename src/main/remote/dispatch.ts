import { setTimeout as delay } from 'node:timers/promises'
import { InputError } from '../../shared/input-error.ts'
import { code } from '../../shared/markdown.ts'
import { usesLfs } from '../git/lfs.ts'
import { pushRefs } from '../git/remote-branch.ts'
import { submodulesInUse } from '../git/submodules.ts'
import { recordEvent } from '../store/history.ts'
import { runRefs } from '../store/places.ts'
import type { DispatchRow, Hindrance } from '../store/rows/dispatch.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { readCargo } from './cargo.ts'
import type { Job, Outcome, Verdict } from './job.ts'
import { endMirror, loseWorker, mirror } from './mirror.ts'
import { type Badge, jobQueue } from './queues.ts'
import { findRoute } from './route.ts'
import { rootCause } from './sdk.ts'
import { type Server, withServer } from './server.ts'

const LOOK_MS = 1000
const MAX_BACKOFF_MS = 30_000
/** A free worker takes a job at once, so one that lies this long has none. */
const UNTAKEN_MS = 3000
/** One lost worker is bad luck. */
const SUSPECT_ATTEMPT = 4

export interface Judged {
  verdict: Exclude<Verdict, { kind: 'unable' }>
  platform: string
  worker: string
}

/** One dispatch, and what follows it. */
interface Errand extends Tools<'store' | 'home' | 'env'> {
  id: string
  signal: AbortSignal
  /** Hears how many checks the workers can run at once. */
  onSlots: (slots: number) => void
}

export const activityId = ({ id, runId, round }: DispatchRow): string =>
  `downbeat-${runId}-${id}-${round}`

export const refsOf = ({ id, runId }: DispatchRow): string => `${runRefs(runId)}/checks/${id}`

/**
 * Carries a dispatch to its verdict. Every step can be repeated, so after any fault, and after a
 * restart, it begins at the first. No fault is a verdict: the run says what is in the way, and waits.
 */
export async function carryOut(errand: Errand): Promise<Judged> {
  const { store, id, signal } = errand
  const { temporal } = store.dispatches.require(id)
  for (let wait = LOOK_MS; ; wait = Math.min(2 * wait, MAX_BACKOFF_MS)) {
    const end = await withServer(errand, temporal, signal, (server) => send(errand, server)).catch(
      (error: unknown): Hindrance => {
        signal.throwIfAborted()
        const title =
          error instanceof InputError
            ? 'A check cannot be sent to the workers.'
            : `Temporal cannot be used at ${temporal}.`
        return { title, detail: rootCause(error) }
      },
    )
    if ('verdict' in end) return end
    hinder(errand, end)
    await delay(wait, null, { signal })
  }
}

async function send(errand: Errand, server: Server): Promise<Judged | Hindrance> {
  const { store, id, signal } = errand
  const row = store.dispatches.require(id)
  const run = store.runs.require(row.runId)
  const { remote, repository } = await findRoute(run.repo, row.remote)
  const platform = await choosePlatform(errand, server, repository)
  const job = await jobOf(run, row)

  if (row.pushed !== 'yes') {
    // Written first, so that a kill in mid-push leaves no ref that nothing knows of.
    store.dispatches.patch(id, { remote, pushed: 'perhaps' })
    const refs = { [`${job.refs}/commit`]: job.commit, [`${job.refs}/base`]: job.base }
    const pushed = await pushRefs(run.repo, remote, refs, { env: await errand.env, signal })
    if (pushed.kind === 'refused')
      return { title: `A commit cannot be pushed to ${remote}.`, detail: pushed.message }
    store.dispatches.patch(id, { pushed: 'yes' })
  }
  await server.start(activityId(row), jobQueue(repository, platform), job)

  const outcome = await watch(errand, server, { repository, platform })
  if (outcome) mirror(errand, id, outcome)
  if (outcome && outcome.verdict.kind !== 'unable')
    return { verdict: outcome.verdict, platform, worker: outcome.worker }
  endMirror(errand, id)
  store.dispatches.patch(id, { round: row.round + 1, pushed: 'perhaps' })
  return outcome?.verdict.kind === 'unable'
    ? { title: `The worker ${outcome.worker} cannot run a check.`, detail: outcome.verdict.reason }
    : { title: 'A check was ended in Temporal.', detail: 'It is sent again.' }
}

/** A run keeps to the platform of its first worker, or a task could be blamed for a difference between two. */
async function choosePlatform(errand: Errand, server: Server, repository: string): Promise<string> {
  const { store, id, signal } = errand
  const { runId } = store.dispatches.require(id)
  for (; ; await delay(LOOK_MS, null, { signal })) {
    const workers = await server.roster(repository)
    const { workerPlatform: platform } = store.runs.patch(runId, (run) => ({
      workerPlatform: run.workerPlatform ?? workers[0]?.platform ?? null,
    }))
    if (platform !== null) {
      countSlots(errand, workers, platform)
      return platform
    }
    hinder(errand, noWorker(errand, repository, 'worker'))
  }
}

function countSlots({ onSlots }: Errand, workers: Badge[], platform: string): number {
  const slots = workers.reduce((sum, one) => sum + (one.platform === platform ? one.slots : 0), 0)
  onSlots(slots)
  return slots
}

async function jobOf(run: RunRow, row: DispatchRow): Promise<Job> {
  const { setup, teardown, env, caches, sandbox } = run.commands
  const { commit, commands, stage, exhaustive, once } = row
  return {
    runId: run.id,
    refs: refsOf(row),
    base: run.base.commit,
    commit,
    commands,
    stage,
    exhaustive,
    once,
    project: { setup, teardown, env, caches, sandbox },
    confined: row.confined,
    timeoutMinutes: run.settings.checkTimeoutMinutes,
    files: await readCargo(run),
    lfs: usesLfs(run.repo),
    submodules: await submodulesInUse(run.repo.root),
  }
}

async function watch(
  errand: Errand,
  server: Server,
  { repository, platform }: { repository: string; platform: string },
): Promise<Outcome | null> {
  const { store, id, signal } = errand
  const row = store.dispatches.require(id)
  const over = new AbortController()
  const outcome = server.outcome(activityId(row), over.signal)
  const ended = outcome.then(
    () => true,
    () => true,
  )
  const endsSoon = (): Promise<boolean> =>
    Promise.race([ended, delay(LOOK_MS, false, { signal, ref: false })])
  try {
    for (let takenAt = performance.now(); !(await endsSoon());) {
      const { attempt, isTaken, progress } = await server.standing(activityId(row))
      if (!isTaken || attempt !== store.dispatches.require(id).attempt) loseWorker(errand, id)
      if (isTaken && progress?.attempt === attempt) mirror(errand, id, progress)

      const othersRun = store.dispatches.of(row.runId).some((other) => other.attempt !== null)
      if (isTaken || othersRun) takenAt = performance.now()
      if (attempt >= SUSPECT_ATTEMPT) {
        const detail = 'The check may be what ends them, as by using all their memory.'
        hinder(errand, { title: 'One check has lost several workers.', detail })
      } else if (isTaken || othersRun) hinder(errand, null)
      else if (performance.now() - takenAt >= UNTAKEN_MS) {
        const slots = countSlots(errand, await server.roster(repository), platform)
        hinder(
          errand,
          noWorker(errand, repository, `${slots > 0 ? 'free ' : ''}${platform} worker`),
        )
      }
    }
    return await outcome
  } finally {
    over.abort()
  }
}

function noWorker({ store, id }: Errand, repository: string, kind: string): Hindrance {
  const { temporal } = store.dispatches.require(id)
  return {
    title: `No ${kind} serves ${repository}.`,
    detail: `The checks wait for one. To start it: ${code(`downbeat worker --temporal ${temporal} --repo URL`)}`,
  }
}

function hinder({ store, id }: Errand, hindrance: Hindrance | null): void {
  store.atomically(() => {
    const { runId, hindrance: before, hinderedAt } = store.dispatches.require(id)
    if (!hindrance && !before) return
    const text = hindrance && `${hindrance.title} ${hindrance.detail}`
    const isKnown =
      store.dispatches.of(runId).some((row) => row.hindrance?.title === hindrance?.title) ||
      store.events.of(runId).at(-1)?.text === text
    if (text && !isKnown) recordEvent(store, { runId }, text)
    store.dispatches.patch(id, { hindrance, hinderedAt: hindrance && (hinderedAt ?? store.now()) })
  })
}
