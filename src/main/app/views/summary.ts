import { basename } from 'node:path'
import { InputError } from '../../../shared/input-error.ts'
import { hasEnded, type RunSummary } from '../../../shared/views/run.ts'
import { isStorageFault } from '../../engine/errors.ts'
import type { Run } from '../../engine/run.ts'
import { conductorState } from '../../planning/conductor-state.ts'
import { isReplanning } from '../../runs/drive/planner.ts'
import { nextLookAt } from '../../runs/following.ts'
import { queuedOf, startsAt } from '../../runs/queue/waiting.ts'
import { canGoOn, readRunRows } from '../../runs/run-rows.ts'
import type { Store } from '../../store/store.ts'
import type { Tools } from '../../store/tools.ts'
import { digestOf } from './digest.ts'
import { standingOf } from './status.ts'

export const noSuchRun = (runId: string): InputError =>
  new InputError(`There is no run "${runId}". \`downbeat list\` shows them all.`)

export function requireSummary(store: Store, runId: string): RunSummary {
  const summary = store.index.get(runId)
  if (!summary) throw noSuchRun(runId)
  return summary
}

export function conductorOf({ engine }: Tools<'engine'>, runId: string): Run {
  const conductor = engine.run(runId)
  if (!conductor) throw noSuchRun(runId)
  return conductor
}

/** Only a driver says that a run has settled. A command says that it has not, which brings a driver. */
export function refreshSummary(
  tools: Tools<'store' | 'engine'>,
  runId: string,
  settled: boolean,
): void {
  const { store } = tools
  const rows = readRunRows(store, runId)
  const { id, title, repo, createdAt, archived, endedBeforeReplan } = rows.run
  const { trouble, paused, pausedAfterWave } = rows.run
  const conductor = conductorOf(tools, runId)
  const { status, headline, attention } = standingOf(
    rows,
    conductor,
    () => conductorState(tools, runId),
    settled,
  )
  const isAsBefore = endedBeforeReplan !== null && !isReplanning(rows.run)
  const before = requireSummary(store, runId)
  const queued = queuedOf(rows, status)
  const known = isAsBefore ? endedBeforeReplan : before.endedAt
  const endedAt = hasEnded(status) ? (known ?? store.now()) : null
  if (isAsBefore && (settled || canGoOn(rows))) store.runs.patch(runId, { endedBeforeReplan: null })
  store.index.update({
    id,
    title,
    repo: repo.root,
    repoName: basename(repo.root),
    status,
    headline,
    settled,
    wakesAt: startsAt(rows) ?? nextLookAt(rows),
    queued,
    ...(rows.ceiling && { atCeiling: true }),
    ...(status === 'paused' && (trouble || (paused && pausedAfterWave)) && { pausedItself: true }),
    digest: digestOf(tools, rows, conductor, { status, headline, settled, endedAt, queued }),
    attention: attention?.task.id ?? null,
    createdAt,
    endedAt,
    archived,
  })
  const isNews =
    status !== before.status ||
    settled !== before.settled ||
    queued?.outlook !== before.queued?.outlook
  if (isNews) refreshFollowers(tools, runId)
}

/** Every run's summary. One that an earlier version wrote gets its digest, once. */
export function allSummaries(tools: Tools<'store' | 'engine'>): RunSummary[] {
  const { store } = tools
  const runs = store.index.all()
  const lacking = runs.filter(({ digest, archived }) => !digest && !archived)
  if (lacking.length === 0) return runs
  try {
    store.atomically(() => {
      for (const summary of lacking.flatMap(({ id }) => store.index.get(id) ?? [])) {
        const rows = readRunRows(store, summary.id)
        const digest = digestOf(tools, rows, conductorOf(tools, summary.id), summary)
        store.index.complete({ ...summary, digest })
      }
    })
  } catch (error) {
    // The runs can be listed without, as they must be on a full disk.
    if (!isStorageFault(error)) throw error
  }
  return store.index.all()
}

/** A queued run holds no lease, so whoever changes the run before it tells it. */
export function refreshFollowers(tools: Tools<'store' | 'engine'>, runId: string): void {
  for (const { id, settled } of tools.store.index.followers(runId))
    refreshSummary(tools, id, settled)
}

/** Has a driver look again at the runs that a provider or a setting may have kept waiting. */
export function unsettleWaitingRuns(store: Store): void {
  const queued = new Set(store.slots.all().map(({ runId }) => runId))
  for (const summary of store.index.all()) {
    const waits =
      summary.status === 'limited' || summary.status === 'needs-human' || queued.has(summary.id)
    if (summary.settled && waits) store.index.update({ ...summary, settled: false })
  }
}
