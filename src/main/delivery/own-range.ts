import { commitTree } from '../git/commit-tree.ts'
import type { Range } from '../git/history.ts'
import { isAncestor } from '../git/revisions.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { hasLanded } from '../tasks/state.ts'
import { findArrivals } from './target/arrivals.ts'
import { withChange } from './target/compare.ts'
import { outlookOf } from './target/current.ts'
import { refreshOutlook } from './target/outlook.ts'
import { readBranches, strandOf } from './target/strands.ts'
import type { Intake, TakenIn } from './target/taken-in.ts'

/** The run's own changes, without what an update, or a merge or rebase by hand, brought in from the base. */
export async function ownRange(store: Store, run: RunRow): Promise<Range> {
  const merged = store.tasks
    .of(run.id)
    .filter(hasLanded)
    .flatMap(({ origin }) => (origin.kind === 'update' ? (origin.without ?? origin.commit) : []))
  let from = merged.at(-1) ?? run.base.commit
  const isNew = async (commit: string): Promise<boolean> =>
    !(await isAncestor(run.repo, commit, from))
  const { clean, rejoined, merges = [] } = (await takenIn(store, run)) ?? {}
  if (clean && (await isNew(clean))) from = clean
  if (rejoined && (await isNew(rejoined.base))) {
    const before = await ownRange(store, { ...run, head: rejoined.from })
    from = await startAfter(run, rejoined, before.from)
  }
  for (const merge of merges) if (await isNew(merge.base)) from = await startAfter(run, merge, from)
  return { from, to: run.head }
}

/** A base that has work of the run cannot be where that work starts, so a commit without it is made. */
async function startAfter({ repo }: RunRow, intake: Intake, start: string): Promise<string> {
  const without = await withChange(repo, intake.to, {
    from: intake.from,
    to: start,
    otherwise: start,
  })
  const message = 'The base, without work of the run'
  return commitTree(repo, { tree: `${without}^{tree}`, parents: [intake.base], message })
}

async function takenIn(store: Store, run: RunRow): Promise<TakenIn | null> {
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
