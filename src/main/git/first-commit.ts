import { commitTree } from './commit-tree.ts'
import { openRepository } from './open-repository.ts'
import { resolveCommit } from './revisions.ts'
import { git, gitValue } from './run-git.ts'

/** Commits everything that is not ignored, in a repository without commits. Returns HEAD. */
export async function makeFirstCommit(folder: string): Promise<string> {
  const repo = await openRepository(folder)
  const existing = await resolveCommit(repo, 'HEAD')
  if (existing !== null) return existing
  await git(repo.root, ['add', '--all'])
  const tree = await gitValue(repo.root, ['write-tree'])
  const commit = await commitTree(repo, { tree, parents: [], message: 'First commit' })
  await git(repo.root, ['update-ref', 'HEAD', commit, ''])
  return commit
}
