import { hash } from 'node:crypto'
import { changedFiles } from '../../git/changed-files.ts'
import { setRef } from '../../git/refs.ts'
import { isAncestor, treeOf } from '../../git/revisions.ts'
import { GitError } from '../../git/run-git.ts'
import { runRefs } from '../../store/places.ts'
import type { OutlookRow } from '../../store/rows/outlook.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import { isUndone } from '../../tasks/state.ts'
import { compare, type Comparison } from './compare.ts'
import { findTarget, type Target } from './find-target.ts'
import { type Branches, readBranches, type Strand, strandOf, strandsUnder } from './strands.ts'

export interface Survey extends Target {
  strand: Strand
  /** Null if the target does not exist. */
  comparison: Comparison | null
}

/** Asks git where a run goes, and what that branch has of it up to `head`, or its own tip. */
export async function survey(
  store: Store,
  run: RunRow,
  base: string,
  { head, known }: { head?: string; known?: Branches },
): Promise<Survey> {
  const branches = known ?? (await readBranches(store, run.repo))
  const under = strandsUnder(store, run, branches)
  const strand = { ...strandOf(store, run, branches), ...(head && { head }) }
  const target = await findTarget(run.repo, base, under, branches)
  const { tip } = target
  const comparison = tip
    ? await compare(run.repo, strand, { tip, under: [...under.values()] })
    : null
  return { ...target, strand, comparison }
}

/** Holds a commit that no branch has, so that git does not collect it. */
export const keep = ({ repo, id }: RunRow, name: string, commit: string): Promise<void> =>
  setRef(repo, `${runRefs(id)}/kept-${name}`, commit)

export const canBeCompared = ({ base, head }: RunRow): boolean =>
  base.branch !== null && head !== base.commit

/** All that an outlook depends on, but the tip of its target. */
export function keyOf(store: Store, run: RunRow, branches: Branches, target: string): string {
  const strands = [strandOf(store, run, branches), ...strandsUnder(store, run, branches).values()]
  const facts = strands.map(({ id, head, base, hasBranch, hasEnded, delivered }) => [
    [id, head, base, delivered.length],
    id !== run.id && [hasBranch, hasEnded],
    base !== null && base !== target && branches.tips.get(base),
  ])
  return hash('sha1', JSON.stringify([run.head, facts]))
}

/** Brings the run's outlook up to date. If no branch has moved, that costs one call of git. */
export async function refreshOutlook(store: Store, runId: string, known?: Branches): Promise<void> {
  const run = store.runs.get(runId)
  if (!run?.base.branch || !canBeCompared(run)) return
  const branches = known ?? (await readBranches(store, run.repo))
  const { outlook: before } = run
  if (
    before?.state !== 'unknown' &&
    before?.tip === (branches.tips.get(before?.target ?? '') ?? null) &&
    before.key === keyOf(store, run, branches, before.target)
  )
    return

  const outlook = await findOutlook(store, run, run.base.branch, branches)
  const isOvertaken = store.atomically(() => {
    const now = store.runs.get(runId)
    if (now?.outlook?.key !== before?.key || now?.outlook?.tip !== before?.tip) return true
    if (!now) return false
    // A merge by hand settles what was refused before it.
    const isSettled =
      now.delivery?.state === 'refused' && outlook.state === 'merged' && before?.state !== 'merged'
    store.runs.patch(runId, { outlook, ...(isSettled && { delivery: null }) })
    return false
  })
  // Either of the two may have seen the branches first.
  if (isOvertaken) await refreshOutlook(store, runId)
}

async function findOutlook(
  store: Store,
  run: RunRow,
  base: string,
  branches: Branches,
): Promise<OutlookRow> {
  const blank = (target: string, state: OutlookRow['state']): OutlookRow => {
    const tip = branches.tips.get(target) ?? null
    return {
      target,
      state,
      from: run.base.commit,
      to: run.head,
      files: 0,
      added: 0,
      removed: 0,
      conflicts: [],
      behind: false,
      delivered: null,
      reverts: [],
      within: null,
      carries: [],
      head: run.head,
      key: keyOf(store, run, branches, target),
      tip,
      skimmed: tip,
      clues: { words: [], path: null, sums: [] },
    }
  }
  try {
    const { branch, tip, owner, strand, comparison } = await survey(store, run, base, {
      known: branches,
    })
    if (!comparison || !tip) return blank(branch, 'missing')
    const { from, merge, own, reverts, carries, revertible } = comparison
    if (merge && !comparison.isPlain) await keep(run, 'outlook', from)
    const to = strand.head
    const files = merge ? await changedFiles(run.repo, { from, to }) : []
    // A run whose work was all undone brings nothing either, but it was never merged.
    const isEmptied =
      !merge &&
      !own.delivered &&
      store.tasks.of(run.id).some(isUndone) &&
      (await treeOf(run.repo, from)) === (await treeOf(run.repo, to))
    return {
      ...blank(branch, merge || isEmptied ? 'open' : 'merged'),
      from,
      to,
      files: files.length,
      added: files.reduce((sum, { added }) => sum + added, 0),
      removed: files.reduce((sum, { removed }) => sum + removed, 0),
      conflicts: merge?.kind === 'conflict' ? merge.paths : [],
      behind: from !== tip && !(await isAncestor(run.repo, tip, to)),
      delivered: own.delivered,
      reverts,
      within: owner?.title ?? null,
      carries: merge ? carries.map(({ title }) => title) : [],
      clues: {
        words: [...(merge ? [to, `: ${run.id}/`] : []), ...revertible.flatMap((r) => r.commits)],
        // Work that has arrived unrecognised, as in a larger commit, may leave in any way.
        path: files[0]?.path ?? (own.upTo === to ? null : ''),
        sums: revertible.flatMap(({ sums }) => sums.filter((sum) => sum !== 0n).map(String)),
      },
    }
  } catch (error) {
    if (error instanceof GitError) return blank(base, 'unknown')
    throw error
  }
}
