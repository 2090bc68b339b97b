import { commitTree } from './commit-tree.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

/** What a repository that has `commit` needs to have `tree` too. Null if that is over `maxBytes`. */
export async function packTree(
  repo: Repository,
  { tree, commit, maxBytes }: { tree: string; commit: string; maxBytes: number },
): Promise<Buffer | null> {
  // Git makes deltas only against a parent.
  const child = await commitTree(repo, { tree, parents: [commit], message: 'Rewritten' })
  const { bytes, truncated } = await git(
    repo.root,
    ['pack-objects', '--quiet', '--revs', '--thin', '--stdout'],
    { input: `${child}\n^${commit}\n`, maxBytes },
  )
  return truncated ? null : bytes
}

export async function unpackTree(repo: Repository, pack: Buffer): Promise<void> {
  await git(repo.root, ['unpack-objects', '-q'], { input: pack })
}
