import type { Range } from '../git/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import { newBaseOf } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { hasLanded } from '../tasks/state.ts'

/** The run's own changes, without what an update brought in from the base. */
export function ownRange(store: Store, run: RunRow): Range {
  const merged = store.tasks
    .of(run.id)
    .filter(hasLanded)
    .flatMap((task) => newBaseOf(task) ?? [])
  return { from: merged.at(-1) ?? run.base.commit, to: run.head }
}
