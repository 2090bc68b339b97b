import { existsSync } from 'node:fs'
import { cp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Repository } from './repository.ts'
import { findGitDir } from './worktree-git-dir.ts'

const keysIn = (gitDir: string): string => join(gitDir, 'git-crypt', 'keys')

/** The folder of keys, if the user has unlocked the repository. */
export const findGitCryptKeys = (repo: Repository): string | undefined =>
  [findGitDir(repo, repo.root) ?? repo.commonDir, repo.commonDir].map(keysIn).find(existsSync)

/**
 * git-crypt looks for keys in each worktree's own git folder. They are copied, because through a
 * link an agent's `git-crypt lock` would delete the user's.
 */
export async function copyGitCryptKeys(repo: Repository, gitDir: string): Promise<void> {
  const keys = findGitCryptKeys(repo)
  await rm(keysIn(gitDir), { recursive: true, force: true })
  if (keys) await cp(keys, keysIn(gitDir), { recursive: true, dereference: true })
}
