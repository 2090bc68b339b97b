import { short } from '../../landing/judge-tip.ts'
import { recordEvent } from '../../store/history.ts'
import { pullRequestRowSchema } from '../../store/rows/pull-request.ts'
import type { Store } from '../../store/store.ts'

/** Another address means a new request, after the last was merged or closed. */
export function recordPush(store: Store, runId: string, url: string, pushed: string): void {
  store.atomically(() => {
    const known = store.pullRequests.get(runId)
    const kept = known?.url === url ? known : { replied: known?.replied }
    store.pullRequests.put(pullRequestRowSchema.parse({ ...kept, id: runId, runId, url, pushed }))
  })
}

export function recordDelivery(store: Store, runId: string, url: string, head: string): void {
  store.atomically(() => {
    const message = `The pull request is at ${short(head)}.`
    recordPush(store, runId, url, head)
    recordEvent(store, { runId }, message)
    // A person may have asked for another delivery meanwhile.
    if (store.runs.require(runId).delivery?.state !== 'working')
      store.runs.patch(runId, {
        delivery: { method: 'pull-request', state: 'delivered', message, url, head },
      })
  })
}

export function startFollowing(
  store: Store,
  runId: string,
  { rounds, once }: { rounds: number; once: boolean },
): void {
  store.pullRequests.patch(runId, ({ following }) => {
    const fresh = { round: 0, rounds, once, awaitsTasks: false }
    // Asking for one look does not end a longer following, and asking again does not reset its count.
    const terms = !following ? fresh : once ? following : { ...following, rounds, once }
    return {
      following: { ...terms, nextAt: store.now(), quietLooks: 0 },
      note: null,
      failed: false,
    }
  })
}

export function endFollowing(
  store: Store,
  runId: string,
  note: string | null,
  failed = false,
): void {
  store.atomically(() => {
    store.pullRequests.patch(runId, { following: null, note, failed })
    if (note) recordEvent(store, { runId }, `Stopped following the pull request. ${note}`)
  })
}
