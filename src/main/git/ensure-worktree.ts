import { existsSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { byProducts } from './by-products.ts'
import { isInside } from './is-inside.ts'
import { removeWorktree, requireOwned, type Worktree } from './remove-worktree.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'
import { saveSubmoduleWork, type SavedWork } from './save-submodule-work.ts'
import { isFresh } from './stale-lock.ts'
import { checkOutSubmodules } from './submodules.ts'
import { findGitDir } from './worktree-git-dir.ts'

export interface EnsuredWorktree {
  /** True if it has no ignored files yet, and so needs its copies and its set-up. */
  created: boolean
  /** Submodules that could not be checked out, with git's words. */
  warnings: string[]
  saved: SavedWork[]
}

const unfinishedOperations = ['rebase-merge', 'rebase-apply', 'sequencer', 'BISECT_START']

/**
 * Leaves a detached worktree holding exactly `commit`. An existing one keeps its ignored files and
 * loses every other change, so take a snapshot first. No agent may be at work in it.
 */
export async function ensureWorktree(
  repo: Repository,
  worktree: Worktree,
  commit: string,
  { keepUntracked = false } = {},
): Promise<EnsuredWorktree> {
  requireOwned(repo, worktree)
  const { path } = worktree
  const gitDir = findGitDir(repo, path)
  // `worktree add` holds this file until it is done, and may have outlived a killed Downbeat.
  while (gitDir !== null && isFresh(join(gitDir, 'locked'))) await delay(100)

  const reusable = gitDir !== null && existsSync(path) && isWhole(gitDir)
  const saved = reusable
    ? await saveSubmoduleWork(repo, path)
    : await removeWorktree(repo, worktree)
  await (reusable ? reset(gitDir, path, commit) : create(repo, path, commit))
  if (reusable && !keepUntracked) await clean(path)
  return { created: !reusable, saved, warnings: await checkOutSubmodules(path, repo.commonDir) }
}

function isWhole(gitDir: string): boolean {
  const has = (name: string): boolean => existsSync(join(gitDir, name))
  return has('HEAD') && has('commondir') && has('index') && !has('locked')
}

// The user's sparse checkout would be inherited, and hide files from agents and checks.
const config = { 'core.sparseCheckout': 'false' }

async function create(repo: Repository, path: string, commit: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  await git(repo.root, ['worktree', 'add', '--quiet', '--detach', '--', path, commit], { config })
}

async function reset(gitDir: string, path: string, commit: string): Promise<void> {
  const leftovers = [join(path, '.git'), ...unfinishedOperations.map((name) => join(gitDir, name))]
  await Promise.all(leftovers.map((file) => rm(file, { recursive: true, force: true })))
  await writeFile(join(path, '.git'), `gitdir: ${gitDir.replaceAll('\\', '/')}\n`)
  const ownsLock = (file: string): boolean => isInside(gitDir, file)
  await git(path, ['checkout', '--quiet', '--force', '--detach', commit, '--'], {
    config,
    ownsLock,
  })
}

async function clean(path: string): Promise<void> {
  await git(path, ['clean', '--quiet', '-ffd', ...byProducts.map((name) => `--exclude=${name}`)])
}
