import { commitTree } from '../../git/commit-tree.ts'
import { type Merge, mergeCommits, mergeFrom } from '../../git/merge.ts'
import { replacePaths } from '../../git/replace-paths.ts'
import type { Repository } from '../../git/repository.ts'
import { isAncestor, mergeBases, treeOf } from '../../git/revisions.ts'
import { GitError } from '../../git/run-git.ts'
import { type Arrivals, findArrivals } from './arrivals.ts'
import type { Strand } from './strands.ts'

export interface Comparison {
  /**
   * What the branch has of the run, and so where a merge starts from. Git's own merge base knows
   * nothing of a squash, and counts reverted work as delivered.
   */
  from: string
  /** Whether `from` is git's own merge base. */
  isPlain: boolean
  /** Null if the branch has all of it. */
  merge: Merge | null
  own: Arrivals
  reverts: string[]
  /** Of the runs that it is built on, those whose work would come with it. */
  carries: Strand[]
  revertible: Arrivals['revertible'][]
}

/** Compares a run with the commit that a branch is at. `under` is what it is built on, lowest first. */
export async function compare(
  repo: Repository,
  strand: Strand,
  { tip, under }: { tip: string; under: readonly Strand[] },
): Promise<Comparison> {
  const { head } = strand
  const tips = [tip]
  const unshared = [tip]
  const read = async (one: Strand): Promise<Arrivals> => {
    const arrivals = await findArrivals(repo, one, tips)
    const { upTo, delivered } = arrivals
    if (upTo) tips.push(upTo)
    // Git knows of a squash or a revert that an update has taken in.
    if (upTo && delivered && !(await isAncestor(repo, delivered.commit, head))) unshared.push(upTo)
    const reverts = []
    for (const revert of arrivals.reverts)
      if (!(await isAncestor(repo, revert, head))) reverts.push(revert)
    return { ...arrivals, reverts }
  }
  const below = new Map<Strand, Arrivals>()
  for (const one of under) below.set(one, await read(one))
  const own = await read(strand)
  const all = [...below.values(), own]

  const plain = await mergeBases(repo, head, [tip])
  const shared = unshared.length > 1 ? await mergeBases(repo, head, unshared) : plain
  const reverts = [...new Set(all.flatMap(({ reverts }) => reverts))]
  let from = await joined(repo, shared)
  for (const revert of reverts) {
    const start = all.find(({ reverts }) => reverts.includes(revert))?.start ?? own.start
    from = await withChange(repo, from, { from: `${revert}^`, to: revert, otherwise: start })
  }
  const isPlain = reverts.length === 0 && shared.join() === plain.join()
  const merge = from === head ? null : await mergeFrom(repo, isPlain ? null : from, tip, head)
  const bringsNothing = merge?.kind === 'clean' && merge.tree === (await treeOf(repo, tip))

  const carries = []
  for (const [one, { start, reverts }] of below) {
    const [has = start] = await mergeBases(repo, head, [one.head])
    const isThere = async (): Promise<boolean> => (await mergeBases(repo, has, tips))[0] === has
    if (has !== start && (reverts.length > 0 || !(await isThere()))) carries.push(one)
  }
  const revertible = all.map((arrivals) => arrivals.revertible)
  return { from, isPlain, merge: bringsNothing ? null : merge, own, reverts, carries, revertible }
}

/** Several merge bases are merged into one, conflicts and all, as git does it. */
async function joined(repo: Repository, [first, ...others]: string[]): Promise<string> {
  if (first === undefined) throw new GitError('The two branches share no commit.')
  let commit = first
  for (const other of others) {
    const { tree } = await mergeCommits(repo, commit, other)
    commit = await commitTree(repo, { tree, parents: [commit, other], message: 'What both have' })
  }
  return commit
}

/** A commit on top of `commit` with the change made. Where it does not apply, files are as in `otherwise`. */
export async function withChange(
  repo: Repository,
  commit: string,
  { from, to, otherwise }: { from: string; to: string; otherwise: string },
): Promise<string> {
  const merge = await mergeFrom(repo, from, commit, to)
  const paths = merge.kind === 'conflict' ? merge.paths : []
  const tree = await replacePaths(repo, merge.tree, { source: otherwise, paths })
  return commitTree(repo, { tree, parents: [commit], message: 'Without work of the run' })
}
