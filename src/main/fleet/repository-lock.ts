import type { Repository } from '../git/repository.ts'
import { isAlive, ownIdentity } from '../process/identity.ts'
import type { Store } from '../store/store.ts'

const LOOK_AGAIN_MS = 200

/** Git cannot add or remove two worktrees of one repository at once. A dead holder's lock is taken. */
export async function withRepositoryLock<Result>(
  store: Store,
  { commonDir: id }: Repository,
  work: () => Promise<Result>,
): Promise<Result> {
  const take = (): boolean => {
    const lock = store.locks.get(id)
    if (lock && isAlive(lock.holder)) return false
    store.locks.put({ id, holder: ownIdentity() })
    return true
  }
  while (!store.atomically(take)) await nextChange(store)
  try {
    return await work()
  } finally {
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
