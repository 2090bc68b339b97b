import { existsSync, lstatSync } from 'node:fs'
import { chmod, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { deleteAgentRepository } from './agent-repository.ts'
import { canonical, isInside } from './is-inside.ts'
import type { Repository } from './repository.ts'
import { saveAgentCommits } from './save-agent-commits.ts'
import { saveSubmoduleWork, type SavedWork } from './save-submodule-work.ts'
import { findGitDir } from './worktree-git-dir.ts'

export interface Worktree {
  /** The folder that Downbeat owns. Nothing outside it is ever reset or deleted. */
  root: string
  path: string
}

export function requireOwned(repo: Repository, { root, path }: Worktree): void {
  if (!isInside(root, path) || canonical(path) === repo.root || isInside(path, repo.root)) {
    throw new Error(`${path} is not one of Downbeat's worktrees under ${root}; it was left alone.`)
  }
  if (isInside(repo.root, path)) {
    throw new InputError(
      `Worktrees must be outside the repository, but ${root} is inside ${repo.root}. Set DOWNBEAT_HOME to a folder elsewhere.`,
    )
  }
}

/**
 * Deletes a worktree, whole or half-made, so take a snapshot first. What no snapshot holds, an
 * agent's commits and work in submodules, is saved to refs here; if that fails, nothing is deleted.
 */
export async function removeWorktree(repo: Repository, worktree: Worktree): Promise<SavedWork[]> {
  requireOwned(repo, worktree)
  const gitDir = findGitDir(repo, worktree.path)
  const saved = gitDir === null ? [] : await saveAgentCommits(repo, gitDir)
  if (gitDir !== null && existsSync(join(gitDir, 'index'))) {
    saved.push(...(await saveSubmoduleWork(repo, worktree.path)))
    // Without its index, a half-deleted worktree is never taken for a whole one.
    await rm(join(gitDir, 'index'))
  }
  if (gitDir !== null) await deleteAgentRepository(gitDir)
  await deleteFolder(worktree.path)
  // `git worktree prune` would also forget the user's worktrees on drives that are not mounted.
  if (gitDir !== null) await deleteFolder(gitDir)
  return saved
}

/** `rm` unlinks links and junctions without following them. */
export async function deleteFolder(path: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 5 }
  try {
    await rm(path, options)
  } catch {
    // Some tools, Go among them, leave folders that cannot be written to.
    await makeWritable(path)
    await rm(path, options)
  }
}

async function makeWritable(folder: string): Promise<void> {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return
  await chmod(folder, 0o700)
  for (const name of await readdir(folder)) await makeWritable(join(folder, name))
}
