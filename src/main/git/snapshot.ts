import { commitTree } from './commit-tree.ts'
import type { Repository } from './repository.ts'
import { requireGitDir } from './worktree-git-dir.ts'
import { writeFilesAsTree } from './write-files-as-tree.ts'

/**
 * The files that are really in a worktree, whatever an agent has committed, staged or switched to.
 * It takes no lock, so the agent may be at work.
 */
export async function snapshotTree(repo: Repository, worktree: string): Promise<string> {
  return writeFilesAsTree(requireGitDir(repo, worktree), worktree)
}

/** The same, as a commit on `parent`. No ref holds it yet. */
export async function snapshotWorktree(
  repo: Repository,
  worktree: string,
  { parent, message }: { parent: string; message: string },
): Promise<{ tree: string; commit: string }> {
  const tree = await snapshotTree(repo, worktree)
  return { tree, commit: await commitTree(repo, { tree, parents: [parent], message }) }
}
