import { listChanges } from './changed-files.ts'
import { commitTree } from './commit-tree.ts'
import type { Range } from './history.ts'
import { mergeCommits } from './merge.ts'
import { replacePaths } from './replace-paths.ts'
import type { Repository } from './repository.ts'
import { treeOf } from './revisions.ts'
import { gitValue } from './run-git.ts'

/** Its ends may be trees that no ref holds. */
export interface Joined extends Range {
  /** Files whose lines other commits rewrote in between, so that their work cannot be left out. */
  entangled: string[]
}

/** Some commits of a branch as one change, without the work of those that lie between them. */
export async function joinRanges(repo: Repository, ranges: Range[]): Promise<Joined | null> {
  const stretches = await stretchesOf(repo, ranges)
  const last = stretches.at(-1)
  if (!last || stretches.length === 1) return last ? { ...last, entangled: [] } : null

  const parts = await Promise.all(
    stretches.map(async (range) => ({
      ...range,
      paths: (await listChanges(repo, range)).flatMap(({ path, oldPath }) =>
        oldPath ? [oldPath, path] : [path],
      ),
    })),
  )
  // Each file is taken from before its first change and after its last.
  let from = last.from
  for (const { from: source, paths } of parts.toReversed().slice(1))
    from = await replacePaths(repo, from, { source, paths })
  let to = from
  for (const { to: source, paths } of parts) to = await replacePaths(repo, to, { source, paths })

  const uses = Map.groupBy(
    parts.flatMap(({ paths }) => paths),
    (path) => path,
  )
  const shared = [...uses].flatMap(([path, { length }]) => (length > 1 ? path : []))
  if (shared.length === 0) return { from, to, entangled: [] }

  const redone = await replay(repo, from, stretches)
  const stuck = shared.filter((path) => redone.conflicts.has(path))
  const clean = shared.filter((path) => !redone.conflicts.has(path))
  const after = await replacePaths(repo, to, { source: redone.tree, paths: clean })
  if (stuck.length === 0) return { from, to: after, entangled: [] }

  // A change that builds on the work in between is shown with that work already there.
  const backwards = stretches.toReversed().map((each) => ({ from: each.to, to: each.from }))
  const undone = await replay(repo, to, backwards)
  const freed = stuck.filter((path) => !undone.conflicts.has(path))
  return {
    from: await replacePaths(repo, from, { source: undone.tree, paths: freed }),
    to: after,
    entangled: stuck.filter((path) => undone.conflicts.has(path)),
  }
}

/** Oldest first, with ranges that follow one another made into one. */
async function stretchesOf(repo: Repository, ranges: readonly Range[]): Promise<Range[]> {
  const next = new Map(ranges.map(({ from, to }) => [from, to]))
  const ends = new Set(next.values())
  const endOf = (commit: string): string => {
    const after = next.get(commit)
    return after === undefined ? commit : endOf(after)
  }
  const stretches = await Promise.all(
    ranges
      .filter(({ from }) => !ends.has(from))
      .map(async ({ from, to }) => ({
        range: { from, to: endOf(to) },
        depth: Number(await gitValue(repo.root, ['rev-list', '--count', from, '--'])),
      })),
  )
  return stretches.sort((a, b) => a.depth - b.depth).map(({ range }) => range)
}

async function replay(
  repo: Repository,
  start: string,
  ranges: readonly Range[],
): Promise<{ tree: string; conflicts: Set<string> }> {
  let tree = await treeOf(repo, start)
  const conflicts = new Set<string>()
  for (const { from, to } of ranges) {
    // Before git 2.40 a merge cannot be given its base, so both sides are made its children.
    const child = (of: string): Promise<string> =>
      commitTree(repo, { tree: of, parents: [from], message: 'One side of a diff' })
    const merge = await mergeCommits(repo, await child(tree), await child(await treeOf(repo, to)))
    tree = merge.tree
    if (merge.kind === 'conflict') for (const path of merge.paths) conflicts.add(path)
  }
  return { tree, conflicts }
}
