import { inboxOf } from '../process/inbox.ts'
import { createWakeups } from '../process/wakeups.ts'
import type { Store } from '../store/store.ts'

const TICK_MS = 500

/** Waits for the job in `dir`, and meanwhile calls `relay` whenever its inbox or a row has changed. */
export async function tendInbox<Result>(
  store: Store,
  dir: string,
  relay: () => void,
  job: Promise<Result>,
): Promise<Result> {
  const wakeups = createWakeups([inboxOf(dir)], TICK_MS)
  const over = new AbortController()
  const tend = async (): Promise<Result> => {
    for (; !over.signal.aborted; await wakeups.next()) relay()
    return job
  }
  store.changes.on('change', wakeups.wake)
  try {
    return await Promise.race([job, tend()])
  } finally {
    over.abort()
    store.changes.off('change', wakeups.wake)
    wakeups.close()
  }
}
