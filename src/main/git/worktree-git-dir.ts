import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { canonical } from './is-inside.ts'
import type { Repository } from './repository.ts'
import { GitError } from './run-git.ts'

/**
 * The folder in which git keeps a worktree's HEAD and index, or null. It is found from the
 * repository's side, because the worktree's own `.git` file is at the mercy of an agent.
 */
export function findGitDir(repo: Repository, worktree: string): string | null {
  const all = join(repo.commonDir, 'worktrees')
  const wanted = join(canonical(worktree), '.git')
  const gitDirs = existsSync(all) ? readdirSync(all).map((name) => join(all, name)) : []
  return gitDirs.find((gitDir) => pointsTo(gitDir) === wanted) ?? null
}

export function requireGitDir(repo: Repository, worktree: string): string {
  const gitDir = findGitDir(repo, worktree)
  if (gitDir === null) throw new GitError(`${worktree} is not a worktree of ${repo.root}.`)
  return gitDir
}

/** Rewrites a worktree's `.git`, whatever an agent has made of it. */
export async function pointWorktreeAt(worktree: string, gitDir: string): Promise<void> {
  await rm(join(worktree, '.git'), { recursive: true, force: true })
  await writeFile(join(worktree, '.git'), `gitdir: ${gitDir.replaceAll('\\', '/')}\n`)
}

function pointsTo(gitDir: string): string | null {
  try {
    return resolve(gitDir, readFileSync(join(gitDir, 'gitdir'), 'utf8').trim())
  } catch {
    // Another process is making or removing that worktree.
    return null
  }
}
