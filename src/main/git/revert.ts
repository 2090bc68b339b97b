import { type Merge, mergeFrom } from './merge.ts'
import type { Repository } from './repository.ts'
import { treeOf } from './revisions.ts'

/** The tree of `head` without these changes, taken out in the order given. No ref moves. */
export async function revertChanges(
  repo: Repository,
  head: string,
  changes: readonly { from: string; commit: string }[],
): Promise<Merge> {
  let tree = await treeOf(repo, head)
  const paths = new Set<string>()
  for (const { from, commit } of changes) {
    const merge = await mergeFrom(repo, commit, tree, from)
    tree = merge.tree
    if (merge.kind === 'conflict') for (const path of merge.paths) paths.add(path)
  }
  return paths.size > 0 ? { kind: 'conflict', tree, paths: [...paths] } : { kind: 'clean', tree }
}
