import type { Range } from '../git/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { hasLanded } from '../tasks/state.ts'
import { outlookOf } from './target/current.ts'
import { refreshOutlook } from './target/outlook.ts'

/** The run's own changes, without what an update brought in from the base. */
export function ownRange(store: Store, run: RunRow): Range {
  const merged = store.tasks
    .of(run.id)
    .filter(hasLanded)
    .flatMap(({ origin }) => (origin.kind === 'update' ? (origin.without ?? origin.commit) : []))
  return { from: merged.at(-1) ?? run.base.commit, to: run.head }
}

/** What a merge would bring. Null where that is nothing, or git cannot tell. */
export async function mergeRange(store: Store, run: RunRow): Promise<Range | null> {
  await refreshOutlook(store, run.id)
  const outlook = outlookOf(store.runs.get(run.id) ?? run)
  return outlook?.state === 'open' ? { from: outlook.from, to: outlook.to } : null
}
