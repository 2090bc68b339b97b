import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'
import { findGitDir } from './worktree-git-dir.ts'

export interface Checkout {
  path: string
  /** A rebase or bisection of the branch is under way there. */
  busy: boolean
}

/** The worktree that has a branch checked out, or null. */
export async function checkoutOf(repo: Repository, branch: string): Promise<Checkout | null> {
  const { stdout } = await git(repo.root, ['worktree', 'list', '--porcelain', '-z'])
  for (const [index, record] of stdout.split('\0\0').entries()) {
    const [first = '', ...facts] = record.split('\0')
    const listed = resolve(first.slice('worktree '.length))
    // Git lists a checkout whose git folder is elsewhere (a submodule's, say) by that folder.
    const path = listed === repo.commonDir ? repo.root : listed
    if (first === '' || !existsSync(path)) continue
    if (facts.includes(`branch refs/heads/${branch}`)) return { path, busy: false }
    if (!facts.includes('detached')) continue
    const gitDir = index === 0 ? repo.commonDir : findGitDir(repo, path)
    if (gitDir !== null && willReturnTo(gitDir, branch)) return { path, busy: true }
  }
  return null
}

/** HEAD is detached during a rebase or a bisection, and only these files name the branch. */
function willReturnTo(gitDir: string, branch: string): boolean {
  return ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START']
    .map((name) => join(gitDir, name))
    .filter((file) => existsSync(file))
    .some((file) => [branch, `refs/heads/${branch}`].includes(readFileSync(file, 'utf8').trim()))
}
