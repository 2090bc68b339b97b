import type { Queued } from '../../../shared/views/queue.ts'
import { hasEnded, type RunStatus, type RunSummary } from '../../../shared/views/run.ts'
import { runIsHalted } from '../../capacity/halts.ts'
import type { Store } from '../../store/store.ts'
import { canGoOn, type RunRows } from '../run-rows.ts'

type Rows = Pick<RunRows, 'run' | 'predecessor' | 'ceiling'>

/** From when nothing but the clock keeps a queued run back. Null while anything else does. */
export function startsAt(rows: RunRows): number | null {
  const { run, predecessor } = rows
  const { queued } = run
  if (!queued || run.approved === null || runIsHalted(run) || run.trouble || !canGoOn(rows))
    return null
  if (queued.released) return 0
  return queued.after && predecessor?.status !== 'done' ? null : (queued.at ?? 0)
}

const HOLD_UPS: Partial<Record<RunStatus, string>> = {
  review: 'is still in review',
  'needs-human': 'needs you',
  paused: 'is paused',
  partial: 'ended with tasks left undone',
  failed: 'failed',
  cancelled: 'was cancelled',
}

/** What is the matter with the run that this one follows, as in "which failed". */
export function holdUpOf({ run: { queued }, predecessor }: Rows): string | null {
  if (!queued?.after || queued.released) return null
  if (!predecessor) return 'was deleted'
  const { status, settled, queued: itsPlace } = predecessor
  if (status === 'paused' && itsPlace)
    return itsPlace.outlook === 'starts' ? null : 'cannot start either'
  return status === 'limited' && settled ? 'is stopped at a limit' : (HOLD_UPS[status] ?? null)
}

/** The run's place in the queue, for its summary. */
export function queuedOf(rows: Rows, status: RunStatus): Queued | null {
  const { run, predecessor } = rows
  if (!run.queued || hasEnded(status)) return null
  const { after, at, released } = run.queued
  // Whoever waits for this run stays for as long as the one before it is at work.
  const isComing = (before: RunSummary): boolean =>
    before.status === 'done' || !before.settled || before.queued?.outlook === 'starts'
  const isFree = released || !after || (predecessor !== undefined && isComing(predecessor))
  const isHeld = run.paused || run.trouble !== null || !!rows.ceiling || !isFree
  return {
    after: after && { id: after.id, title: predecessor?.title ?? after.title },
    at,
    rank: run.rank ?? run.createdAt,
    outlook: status !== 'paused' ? 'review' : isHeld ? 'held' : 'starts',
  }
}

/** The runs that this one waits for, the nearest first. */
export function runsBefore(store: Store, runId: string): string[] {
  const run = store.runs.get(runId)
  const after = run && !run.cancelled && run.queued?.after
  return after ? [after.id, ...runsBefore(store, after.id)] : []
}

/** Those of them that it waits for now: none while it is paused, in review or told to start at once. */
export function runsAwaited(store: Store, runId: string): string[] {
  const { after, outlook } = store.index.get(runId)?.queued ?? {}
  if (!after || outlook !== 'starts' || store.runs.get(runId)?.queued?.released) return []
  return [after.id, ...runsAwaited(store, after.id)]
}
