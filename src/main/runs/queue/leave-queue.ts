import { isDeepStrictEqual } from 'node:util'
import { isConfined } from '../../../shared/settings.ts'
import { quoteTitle } from '../../../shared/wording.ts'
import { isMerged, outlookOf } from '../../delivery/target/current.ts'
import { refreshOutlook } from '../../delivery/target/outlook.ts'
import { moveBranch } from '../../git/branches.ts'
import { resolveCommit } from '../../git/revisions.ts'
import { checkedOut, restoreHead, tipOf } from '../../landing/head.ts'
import { recordEvent } from '../../store/history.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import type { Tools } from '../../store/tools.ts'
import { reportTrouble, type Trouble } from '../../store/trouble.ts'
import { predictAfresh } from '../forecast.ts'

type Base = RunRow['base']

/** Moves a run whose wait is over to its base as that is now, and lets its tasks start. */
export async function leaveQueue(tools: Tools<'store' | 'home'>, runId: string): Promise<void> {
  const { store } = tools
  const run = store.runs.require(runId)
  const { queued } = run
  if (!queued) return
  const predecessor = predecessorOf(store, run)
  const base = queued.from ?? (await baseNow(store, run, predecessor))
  if ('title' in base) return reportTrouble(store, runId, base)

  // Recorded before the branch moves, so that after a crash it is moved to the same commit.
  const isPinned = store.atomically(() => {
    // A person has changed what it waits for meanwhile.
    if (!isDeepStrictEqual(store.runs.require(runId).queued, queued)) return false
    store.runs.patch(runId, { queued: { ...queued, released: true, from: base } })
    return true
  })
  if (!isPinned) return

  const head = run.startedFrom ?? base.commit
  if (head !== run.head) {
    const from = (await tipOf(run)) === null ? null : run.head
    const move = await moveBranch(run.repo, run.branch, { from, to: head })
    if (move.kind === 'checked-out') return reportTrouble(store, runId, checkedOut(run, move.path))
    if (move.kind === 'stale') return reportTrouble(store, runId, movedMeanwhile(run))
  }

  store.atomically(() => {
    const now = store.runs.require(runId)
    store.runs.patch(runId, {
      queued: null,
      followed: queued.after?.id ?? null,
      base,
      head,
      // How long the run took is counted from here.
      approvedAt: store.now(),
      predicted: predictAfresh(store, now),
      ...(head !== run.head && { needs: null }),
      ...(predecessor && confinedAs(predecessor, now)),
      ...((head !== run.head || now.baseline === 'failed') && {
        baseline: 'running',
        baselineFailures: [],
      }),
    })
    const origin = `${base.branch ?? 'a detached HEAD'} at ${base.commit.slice(0, 7)}`
    const after = predecessor ? ` after ${quoteTitle(predecessor)}` : ''
    recordEvent(store, run, `Left the queue${after}, and starts from ${origin}.`)
  })
  await restoreHead(tools, runId)
}

/** What another run's agents wrote must not get out of the sandbox, or widen it, by being a base. */
export const confinedAs = (
  predecessor: RunRow,
  { settings }: Pick<RunRow, 'settings'>,
): Partial<Pick<RunRow, 'settings' | 'needs'>> =>
  predecessor.settings.permissions === 'sandbox' && isConfined(settings)
    ? { settings: { ...settings, permissions: 'sandbox' }, needs: predecessor.needs }
    : {}

/** A run that never began has no work to build on, so the one before it stands in. */
function predecessorOf(store: Store, run: RunRow): RunRow | undefined {
  // Cancelled runs keep their places, and may close a circle.
  const seen = new Set([run.id])
  let found: RunRow | undefined
  for (let after = run.queued?.after; after && !seen.has(after.id); after = found.queued?.after) {
    const next = store.runs.get(after.id)
    if (!next) break
    seen.add(next.id)
    found = next
  }
  return found
}

async function baseNow(
  store: Store,
  run: RunRow,
  predecessor: RunRow | undefined,
): Promise<Base | Trouble> {
  if (run.startedFrom !== null) return run.base
  const { branch, commit } =
    predecessor && !predecessor.queued
      ? await whereItIs(store, predecessor.id)
      : (predecessor ?? run).base
  const tip = branch === null ? commit : await resolveCommit(run.repo, `refs/heads/${branch}`)
  if (tip !== null) return { branch, commit: tip }
  return {
    title: `${branch} no longer exists.`,
    detail: `The run was to start from it. Make that branch again, or change what the run waits for, then resume.`,
    checkId: null,
  }
}

/** The branch that holds a run's work. */
async function whereItIs(store: Store, runId: string): Promise<Base> {
  await refreshOutlook(store, runId)
  const run = store.runs.require(runId)
  const { base, branch, head } = run
  if (isMerged(run)) return { ...base, branch: outlookOf(run)?.target ?? base.branch }
  return head === base.commit ? base : { branch, commit: head }
}

const movedMeanwhile = ({ branch }: RunRow): Trouble => ({
  title: `${branch} was moved while the run waited.`,
  detail: 'Starting would drop those commits. Rename that branch or delete it, then resume.',
  checkId: null,
})
