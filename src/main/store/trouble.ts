import { recordEvent } from './history.ts'
import type { RunRow } from './rows/run.ts'
import type { Store } from './store.ts'

export function reportTrouble(
  store: Store,
  runId: string,
  trouble: NonNullable<RunRow['trouble']>,
): void {
  store.atomically(() => {
    if (store.runs.require(runId).trouble) return
    store.runs.patch(runId, { trouble })
    recordEvent(store, { runId }, `Paused: ${trouble.title} ${trouble.detail}`)
  })
}
