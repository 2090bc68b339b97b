import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { ensureWorktree } from '../../src/main/git/ensure-worktree.ts'
import { removeWorktree } from '../../src/main/git/remove-worktree.ts'
import { snapshotTree } from '../../src/main/git/snapshot.ts'
import {
  addSubmodule,
  createRepository,
  gitIn,
  temporaryFolder,
  writeFiles,
} from '../support/repository.ts'
import { agentRefs, checkedOut, filesOf, forAgent } from './support.ts'

it("keeps an agent away from the user's stash, branches and settings", async () => {
  const repo = createRepository({ 'a.txt': '1' })
  repo.git('branch', 'run')
  repo.write({ 'a.txt': 'mine' })
  repo.git('stash')
  const users = () => [
    repo.git('for-each-ref'),
    repo.git('stash', 'list'),
    repo.read('.git/config'),
  ]
  const before = users()
  const { path, git } = await forAgent(repo)

  git('stash')
  expect(() => git('stash', 'pop')).toThrow('No stash entries')
  git('switch', 'run')
  writeFiles(path, { 'a.txt': 'theirs' })
  git('commit', '-am', 'Unjudged')
  git('config', 'user.name', 'Agent')
  expect(users()).toEqual(before)
})

it("shows it the user's history, settings and exclusions", async () => {
  const repo = createRepository({ 'a.txt': '1' }, { name: 'a #1; b' })
  repo.git('tag', '-am', 'One', 'v1')
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD')
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main')
  repo.git('config', 'alias.last', 'log -1 --format=%s')
  repo.write({ '.git/info/exclude': '*.log\n', '.git/info/attributes': '*.txt mine\n' })
  const { path, git } = await forAgent(repo)
  writeFiles(path, { 'x.log': '' })
  expect(git('status', '--porcelain', '--branch')).toBe('## HEAD (no branch)')
  expect(git('describe')).toBe('v1')
  expect(git('last')).toBe('First commit')
  expect(git('symbolic-ref', 'refs/remotes/origin/HEAD')).toBe('refs/remotes/origin/main')
  expect(git('check-attr', 'mine', 'a.txt')).toBe('a.txt: mine: set')
  writeFiles(path, { 'a.txt': '2' })
  expect(git('diff', '--name-only', 'main')).toBe('a.txt')
})

it('saves every stash, branch and stray commit before a reset or a removal', async () => {
  const repo = createRepository({ 'a.txt': '1' })
  const worktree = await forAgent(repo)
  const { path, base, git } = worktree
  const leave = (text: string, ...command: string[]) => {
    writeFiles(path, { 'a.txt': text })
    git(...command)
  }
  const kept = () =>
    repo
      .git('for-each-ref', '--format=%(refname)', agentRefs)
      .split('\n')
      .map((ref) => repo.git('show', `${ref}:a.txt`))
      .toSorted()
  expect((await ensureWorktree(repo, worktree, base, { agentRefs })).saved).toEqual([])

  leave('stash 1', 'stash')
  leave('stash 2', 'stash')
  leave('stray', 'commit', '-am', 'Stray')
  git('switch', '-c', 'mine', base)
  leave('branch', 'commit', '-am', 'Mine')
  expect((await ensureWorktree(repo, worktree, base, { agentRefs })).saved).toHaveLength(4)
  expect(kept()).toEqual(['branch', 'stash 1', 'stash 2', 'stray'])
  expect(git('stash', 'list') + git('branch', '--list', 'mine')).toBe('')

  leave('without its folder', 'stash')
  rmSync(path, { recursive: true })
  await removeWorktree(repo, worktree)
  expect(kept()).toContain('without its folder')
  repo.git('fsck', '--full')
})

it('snapshots what an agent has committed, added by force or stopped tracking', async () => {
  const repo = createRepository({ '.gitignore': '*.log\n', 'old.txt': '1' })
  const { path, git } = await forAgent(repo)
  writeFiles(path, { '.gitignore': '*.log\nold.txt\n', 'kept.log': 'kept', 'other.log': '' })
  git('add', '--force', 'kept.log')
  git('rm', '--cached', 'old.txt')
  git('commit', '-am', 'Mine')
  const tree = await snapshotTree(repo, path)
  expect(filesOf(repo, tree)).toEqual(['.gitignore', 'kept.log'])
  expect(repo.git('show', `${tree}:kept.log`)).toBe('kept')
})

it.each([
  ['shallow', ['--depth=1']],
  ['partial', ['--filter=blob:none']],
  ['SHA-256', []],
])('works in a %s repository', async (kind, flags) => {
  const [origin, root] = [temporaryFolder(), temporaryFolder()]
  gitIn(origin, 'init', `--object-format=${kind === 'SHA-256' ? 'sha256' : 'sha1'}`)
  gitIn(origin, 'config', 'uploadpack.allowFilter', 'true')
  for (const text of ['1', '2']) {
    writeFiles(origin, { 'a.txt': text })
    gitIn(origin, 'add', '.')
    gitIn(origin, 'commit', '-m', text)
  }
  gitIn(root, 'clone', ...flags, pathToFileURL(origin).href, '.')
  const repo = { root, commonDir: join(root, '.git') }
  const worktree = await forAgent(repo)
  expect(worktree.git('log', '--patch')).toContain(kind === 'shallow' ? '+2' : '+1')
  writeFiles(worktree.path, { 'a.txt': '3' })
  worktree.git('commit', '-am', '3')
  const saved = await removeWorktree(repo, worktree)
  expect(saved.map(({ ref }) => gitIn(root, 'show', `${ref}:a.txt`))).toEqual(['3'])
})

it('turns a plain worktree with a submodule into a private one, and back', async () => {
  const repo = createRepository()
  addSubmodule(repo)
  const worktree = await checkedOut(repo)
  const { path, base, gitDir } = worktree
  const reset = await ensureWorktree(repo, worktree, base, { agentRefs })
  expect(reset).toEqual({ created: false, saved: [], warnings: [] })
  expect(gitIn(path, 'rev-parse', '--absolute-git-dir')).not.toBe(gitDir)
  writeFiles(path, { 'vendor/lib/lib.txt': 'edited' })
  expect(gitIn(path, 'status', '--porcelain')).toBe('M vendor/lib')

  expect((await ensureWorktree(repo, worktree, base)).saved).toHaveLength(1)
  expect(readFileSync(join(path, 'vendor/lib/lib.txt'), 'utf8')).toBe('library\n')
  expect(gitIn(path, 'rev-parse', '--absolute-git-dir')).toBe(gitDir)
  expect(existsSync(join(gitDir, 'agent'))).toBe(false)
})
