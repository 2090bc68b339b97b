import { isInside } from './is-inside.ts'
import type { Repository } from './repository.ts'
import { git, GitError } from './run-git.ts'
import { findGitDir } from './worktree-git-dir.ts'

/** Points a worktree's HEAD and index at `commit`. No file changes, and no branch moves. */
export async function adoptCommit(
  repo: Repository,
  worktree: string,
  commit: string,
): Promise<void> {
  const gitDir = findGitDir(repo, worktree)
  if (gitDir === null) throw new GitError(`${worktree} is not a worktree of ${repo.root}.`)
  const options = {
    env: { GIT_DIR: gitDir, GIT_WORK_TREE: worktree },
    config: { 'core.sparseCheckout': 'false' },
    ownsLock: (file: string): boolean => isInside(gitDir, file),
  }
  await git(worktree, ['update-ref', '--no-deref', 'HEAD', commit], options)
  await git(worktree, ['reset', '--quiet'], options)
}
