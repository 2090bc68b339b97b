import { spawnSync } from 'node:child_process'
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { TestContext } from 'vitest'
import { ensureWorktree } from '../../src/main/git/ensure-worktree.ts'
import type { Repository } from '../../src/main/git/repository.ts'
import {
  createRepository,
  gitIn,
  temporaryFolder,
  type TestRepository,
} from '../support/repository.ts'

export function newWorktree() {
  const root = temporaryFolder()
  return { root, path: join(root, 'wörk 1') }
}

export async function checkedOut(repo: TestRepository) {
  const worktree = newWorktree()
  const base = repo.git('rev-parse', 'HEAD')
  await ensureWorktree(repo, worktree, base)
  const gitDir = gitIn(worktree.path, 'rev-parse', '--absolute-git-dir')
  return { ...worktree, base, gitDir }
}

export const agentRefs = 'refs/downbeat/run'

export async function forAgent(repo: Repository) {
  const worktree = newWorktree()
  const base = gitIn(repo.root, 'rev-parse', 'HEAD')
  await ensureWorktree(repo, worktree, base, { agentRefs })
  return { ...worktree, base, git: (...args: string[]) => gitIn(worktree.path, ...args) }
}

/** A repository whose `vault/` goes through the real git-crypt or git-lfs. */
export function filtered(program: 'crypt' | 'lfs', { skip }: Pick<TestContext, 'skip'>) {
  if (spawnSync(`git-${program}`, ['version']).error) {
    console.warn(`SKIPPED: git-${program} is not installed.`)
    skip(`git-${program} is not installed`)
  }
  const repo = createRepository()
  repo.git(...(program === 'crypt' ? ['crypt', 'init'] : ['lfs', 'install', '--local']))
  const filter = program === 'crypt' ? 'git-crypt' : 'lfs'
  repo.commit({ '.gitattributes': `vault/** filter=${filter}\n`, 'vault/old': 'old text' })
  return repo
}

/** A file as a git that was killed a minute ago would have left it. */
export function leaveBehind(file: string, text = '') {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  const then = new Date(Date.now() - 60_000)
  utimesSync(file, then, then)
}

export const filesOf = (repo: TestRepository, tree: string) =>
  repo.git('ls-tree', '-r', '--name-only', tree).split('\n')

/** A folder to put on the PATH, holding a shell script of this name. */
export function standIn(name: string, script: string) {
  const folder = temporaryFolder()
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return folder
}
