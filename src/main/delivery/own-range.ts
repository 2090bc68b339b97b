import type { Range } from '../git/history.ts'
import { isAncestor } from '../git/revisions.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { hasLanded } from '../tasks/state.ts'
import { findArrivals } from './target/arrivals.ts'
import { outlookOf } from './target/current.ts'
import { refreshOutlook } from './target/outlook.ts'
import { readBranches, strandOf } from './target/strands.ts'

/** The run's own changes, without what an update, or a merge or rebase by hand, brought in from the base. */
export async function ownRange(store: Store, run: RunRow): Promise<Range> {
  const merged = store.tasks
    .of(run.id)
    .filter(hasLanded)
    .flatMap(({ origin }) => (origin.kind === 'update' ? (origin.without ?? origin.commit) : []))
  const recorded = merged.at(-1) ?? run.base.commit
  const taken = await takenIn(store, run)
  const isNewer = taken !== null && !(await isAncestor(run.repo, taken, recorded))
  return { from: isNewer ? taken : recorded, to: run.head }
}

async function takenIn(store: Store, run: RunRow): Promise<string | null> {
  const branches = await readBranches(store, run.repo)
  const tip = branches.tips.get(run.outlook?.target ?? run.base.branch ?? '')
  if (tip === undefined || tip === run.base.commit) return null
  const strand = { ...strandOf(store, run, branches), head: run.head }
  return (await findArrivals(run.repo, strand, [tip])).tookIn
}

/** What a merge would bring. Null where that is nothing, or git cannot tell. */
export async function mergeRange(store: Store, run: RunRow): Promise<Range | null> {
  await refreshOutlook(store, run.id)
  const outlook = outlookOf(store.runs.get(run.id) ?? run)
  return outlook?.state === 'open' ? { from: outlook.from, to: outlook.to } : null
}
