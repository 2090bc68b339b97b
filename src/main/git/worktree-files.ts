import { byProducts } from './by-products.ts'
import type { Repository } from './repository.ts'
import { fields, git, GitError, type GitOptions, gitValue } from './run-git.ts'
import { withScratchIndex } from './scratch-index.ts'
import { findGitDir } from './worktree-git-dir.ts'

/** Options for a git that looks at a worktree, whatever its `.git` file has become. */
export function inWorktree(repo: Repository, worktree: string): GitOptions {
  const gitDir = findGitDir(repo, worktree)
  if (gitDir === null) throw new GitError(`${worktree} is not a worktree of ${repo.root}.`)
  return { env: { GIT_DIR: gitDir, GIT_WORK_TREE: worktree } }
}

/** What git does not track in a worktree, or only what it ignores. A whole folder is one entry. */
export async function listUntracked(
  repo: Repository,
  worktree: string,
  which: 'all' | 'ignored',
): Promise<string[]> {
  const only = which === 'ignored' ? ['--ignored', '--exclude-standard'] : []
  const args = ['ls-files', '-z', '--others', '--directory', ...only]
  const { stdout } = await git(worktree, args, inWorktree(repo, worktree))
  return fields(stdout).map((path) => path.replace(/\/$/, ''))
}

/** The untracked files that a snapshot would take in. */
export async function listNewFiles(repo: Repository, worktree: string): Promise<string[]> {
  const excludes = ['--exclude-standard', ...byProducts.map((name) => `--exclude=${name}`)]
  const args = ['ls-files', '-z', '--others', ...excludes]
  return fields((await git(worktree, args, inWorktree(repo, worktree))).stdout)
}

/** The files of `commit` that the worktree has otherwise, or has lost. */
export async function listEdited(
  repo: Repository,
  worktree: string,
  commit: string,
): Promise<string[]> {
  const plain = ['--no-renames', '--no-ext-diff', '--ignore-submodules', '--diff-filter=a']
  const args = ['diff', '-z', '--name-only', ...plain, commit, '--']
  return fields((await git(worktree, args, inWorktree(repo, worktree))).stdout)
}

/** `tree` with these files of the worktree, whether or not git ignores them. */
export function addFiles(
  repo: Repository,
  worktree: string,
  tree: string,
  paths: readonly string[],
): Promise<string> {
  return withScratchIndex(async (scratch) => {
    const env = { ...inWorktree(repo, worktree).env, ...scratch }
    await git(worktree, ['read-tree', tree], { env })
    const input = paths.map((path) => `${path}\0`).join('')
    await git(worktree, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      env,
      input,
    })
    return gitValue(worktree, ['write-tree'], { env })
  })
}

/** Writes files as `source` has them, and leaves the index alone. */
export async function restoreFiles(
  repo: Repository,
  worktree: string,
  source: string,
  paths: readonly string[],
): Promise<void> {
  const args = ['restore', `--source=${source}`, '--pathspec-from-file=-', '--pathspec-file-nul']
  await git(worktree, args, { ...inWorktree(repo, worktree), input: paths.join('\0') })
}
