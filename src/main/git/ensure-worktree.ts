import { existsSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { createAgentRepository, deleteAgentRepository, refFiles } from './agent-repository.ts'
import { byProducts } from './by-products.ts'
import { copyGitCryptKeys, findGitCryptKeys } from './git-crypt.ts'
import { isInside } from './is-inside.ts'
import { removeWorktree, requireOwned, type Worktree } from './remove-worktree.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'
import { saveAgentCommits } from './save-agent-commits.ts'
import { saveSubmoduleWork, type SavedWork } from './save-submodule-work.ts'
import { isFresh } from './stale-lock.ts'
import { checkOutSubmodules } from './submodules.ts'
import { findGitDir, pointWorktreeAt, requireGitDir } from './worktree-git-dir.ts'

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
 *
 * With `agentRefs`, git in that worktree shares no ref and no stash with the user. The commits that
 * are left there are saved under that prefix at the next reset or removal.
 */
export async function ensureWorktree(
  repo: Repository,
  worktree: Worktree,
  commit: string,
  { keepUntracked, agentRefs }: { keepUntracked?: boolean; agentRefs?: string | undefined } = {},
): Promise<EnsuredWorktree> {
  requireOwned(repo, worktree)
  const { path } = worktree
  const gitDir = findGitDir(repo, path)
  // `worktree add` holds this file until it is done, and may have outlived a killed Downbeat.
  while (gitDir !== null && isFresh(join(gitDir, 'locked'))) await delay(100)

  const reusable = gitDir !== null && existsSync(path) && isWhole(gitDir)
  const saved = reusable
    ? [...(await saveAgentCommits(repo, gitDir)), ...(await saveSubmoduleWork(repo, path))]
    : await removeWorktree(repo, worktree)
  const [usersRefs] = await Promise.all([
    agentRefs === undefined ? {} : refFiles(repo),
    reusable ? reset(repo, gitDir, path, commit) : create(repo, path, commit),
  ])
  if (reusable && !keepUntracked) await clean(path)
  const warnings = await checkOutSubmodules(path, repo.commonDir)
  if (agentRefs !== undefined) {
    const linked = requireGitDir(repo, path)
    await createAgentRepository(
      repo,
      { gitDir: linked, path, head: commit, refs: agentRefs },
      usersRefs,
    )
  }
  return { created: !reusable, saved, warnings }
}

export function isWhole(gitDir: string): boolean {
  const has = (name: string): boolean => existsSync(join(gitDir, name))
  return has('HEAD') && has('commondir') && has('index') && !has('locked')
}

// The user's sparse checkout would be inherited, and hide files from agents and checks.
const config = { 'core.sparseCheckout': 'false' }

async function create(repo: Repository, path: string, commit: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  // Encrypted files cannot be checked out until the new git folder has the keys.
  const isEncrypted = findGitCryptKeys(repo) !== undefined
  const flags = ['--quiet', '--detach', isEncrypted ? '--no-checkout' : '--checkout']
  await git(repo.root, ['worktree', 'add', ...flags, '--', path, commit], { config })
  if (isEncrypted) await reset(repo, requireGitDir(repo, path), path, commit)
}

async function reset(
  repo: Repository,
  gitDir: string,
  path: string,
  commit: string,
): Promise<void> {
  const leftovers = unfinishedOperations.map((name) => join(gitDir, name))
  await Promise.all(leftovers.map((file) => rm(file, { recursive: true, force: true })))
  await pointWorktreeAt(path, gitDir)
  await deleteAgentRepository(gitDir)
  await copyGitCryptKeys(repo, gitDir)
  const ownsLock = (file: string): boolean => isInside(gitDir, file)
  await git(path, ['checkout', '--quiet', '--force', '--detach', commit, '--'], {
    config,
    ownsLock,
  })
}

async function clean(path: string): Promise<void> {
  await git(path, ['clean', '--quiet', '-ffd', ...byProducts.map((name) => `--exclude=${name}`)])
}
