import { existsSync } from 'node:fs'
import { freeBranchName, moveBranch } from '../git/branches.ts'
import { holdersOf } from '../git/holders.ts'
import { mergeCommits } from '../git/merge.ts'
import { mergeBase, resolveCommit, treeOf } from '../git/revisions.ts'
import type { RunRow } from '../store/rows/run.ts'

/** Where a run's landed work is, apart from the refs that go with the run. */
export type Whereabouts =
  /** Nothing has landed, or git has it no more. */
  { kind: 'none' } | { kind: 'held'; by: string } | { kind: 'last-copy' }

export async function whereaboutsOf({ repo, head, branch, base }: RunRow): Promise<Whereabouts> {
  if (head === base.commit || !existsSync(repo.root) || !(await resolveCommit(repo, head)))
    return { kind: 'none' }
  const holders = await holdersOf(repo, head)
  const likely = [branch, base.branch ?? []].flat()
  const holder = likely.find((name) => holders.includes(name)) ?? holders[0]
  if (holder) return { kind: 'held', by: holder }

  // After a squash or a rebase a branch has the work, though not its commits.
  for (const name of likely) {
    const tip = await resolveCommit(repo, `refs/heads/${name}`)
    if (!tip || !(await mergeBase(repo, tip, head))) continue
    const merge = await mergeCommits(repo, tip, head)
    if (merge.kind === 'clean' && merge.tree === (await treeOf(repo, tip)))
      return { kind: 'held', by: name }
  }
  return { kind: 'last-copy' }
}

/** Gives the landed work a branch if nothing else holds it. */
export async function saveLastCopy(run: RunRow): Promise<void> {
  while ((await whereaboutsOf(run)).kind === 'last-copy') {
    const name = await freeBranchName(run.repo, run.branch)
    const made = await moveBranch(run.repo, name, { from: null, to: run.head })
    // A checkout is still on the deleted branch, which must not come back under it.
    if (made.kind === 'checked-out') return saveLastCopy({ ...run, branch: `${name}-kept` })
  }
}
