import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findAgentRepository } from './agent-repository.ts'
import type { Repository } from './repository.ts'
import { requireGitDir } from './worktree-git-dir.ts'

/** The first that exists names the command: a rebase also leaves a cherry-pick's file. */
const OPERATIONS = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['REVERT_HEAD', 'revert'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['sequencer', 'cherry-pick'],
] as const

export interface LeftBehind {
  /** The git command that stopped half-way. */
  unfinished: string | null
  /** The commits in the stash. A plain linked worktree shares the user's, so it has none. */
  stashes: string[]
}

/** What keeps a worktree's files from being all of the work. It costs no process. */
export function leftBehindIn(repo: Repository, worktree: string): LeftBehind {
  const gitDir = requireGitDir(repo, worktree)
  const dir = findAgentRepository(gitDir)?.dir ?? gitDir
  const log = join(dir, 'logs', 'refs', 'stash')
  const entries = existsSync(log) ? readFileSync(log, 'utf8').split('\n') : []
  return {
    unfinished: OPERATIONS.find(([file]) => existsSync(join(dir, file)))?.[1] ?? null,
    stashes: entries.flatMap((entry) => entry.split(' ').slice(1, 2)),
  }
}
