import type { Repository } from '../git/repository.ts'
import { isAlive, ownIdentity } from '../process/identity.ts'
import type { Store } from '../store/store.ts'

const LOOK_AGAIN_MS = 200

/** What this process really holds. Its row outlives the work when a full disk keeps it from being removed. */
const held = new Set<string>()

/** Git cannot add or remove two worktrees of one repository at once. A dead holder's lock is taken. */
export async function withRepositoryLock<Result>(
  store: Store,
  { commonDir: id }: Repository,
  work: () => Promise<Result>,
): Promise<Result> {
  const take = (): boolean => {
    const holder = store.locks.get(id)?.holder
    if (held.has(id) || (holder && holder.pid !== process.pid && isAlive(holder))) return false
    store.locks.put({ id, holder: ownIdentity() })
    return true
  }
  while (!store.atomically(take)) await nextChange(store)
  held.add(id)
  try {
    return await work()
  } finally {
    held.delete(id)
    store.locks.remove(id)
  }
}

/** The holder's death changes no row, hence the timer. */
function nextChange({ changes }: Store): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(done, LOOK_AGAIN_MS)
    changes.once('change', done)
    function done(): void {
      clearTimeout(timer)
      changes.off('change', done)
      resolve()
    }
  })
}
