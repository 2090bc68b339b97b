import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { ensureWorktree } from '../../src/main/git/ensure-worktree.ts'
import { snapshotWorktree } from '../../src/main/git/snapshot.ts'
import { gitIn, writeFiles } from '../support/repository.ts'
import { agentRefs, checkedOut, filtered, forAgent } from './support.ts'

it.for([
  ['crypt', '\0GITCRYPT\0'],
  ['lfs', 'version https://git-lfs'],
] as const)(
  'with git-%s, worktrees hold plain files and snapshots do not',
  async ([program, stored], context) => {
    const repo = filtered(program, context)
    const read = (folder: string, file: string) => readFileSync(join(folder, file), 'utf8')
    const [agents, checks] = [await forAgent(repo), await checkedOut(repo)]
    for (const { path } of [agents, checks]) {
      expect(read(path, 'vault/old')).toBe('old text')
      expect(gitIn(path, 'status', '--porcelain')).toBe('')
    }

    writeFiles(agents.path, { 'vault/old': 'changed', 'vault/new': 'new text' })
    agents.git('stash')
    expect(read(agents.path, 'vault/old')).toBe('old text')
    agents.git('stash', 'pop')
    const work = { parent: agents.base, message: 'Work' }
    const { commit } = await snapshotWorktree(repo, agents.path, work)
    for (const file of ['vault/old', 'vault/new']) {
      expect(repo.git('cat-file', 'blob', `${commit}:${file}`).slice(0, stored.length)).toBe(stored)
    }

    await ensureWorktree(repo, checks, commit)
    await ensureWorktree(repo, agents, commit, { agentRefs })
    repo.git('merge', '--ff-only', commit)
    for (const folder of [checks.path, agents.path, repo.root]) {
      expect([read(folder, 'vault/old'), read(folder, 'vault/new')]).toEqual([
        'changed',
        'new text',
      ])
    }
  },
)
