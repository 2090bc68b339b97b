import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { copyIgnoredFiles } from '../../src/main/git/copy-ignored.ts'
import { ensureWorktree } from '../../src/main/git/ensure-worktree.ts'
import { removeWorktree } from '../../src/main/git/remove-worktree.ts'
import {
  addSubmodule,
  checkoutState,
  createRepository,
  gitIn,
  makeCommitsFail,
  temporaryFolder,
  writeFiles,
} from '../support/repository.ts'
import { checkedOut, leaveBehind, newWorktree } from './support.ts'

const countWorktrees = (root: string) => gitIn(root, 'worktree', 'list').split('\n').length

describe('ensuring a worktree', () => {
  it('gives all files despite failing hooks and a sparse, dirty checkout, which it leaves alone', async () => {
    const repo = createRepository({ 'a/1.txt': '1', 'b/2.txt': '2' })
    repo.git('sparse-checkout', 'set', 'a')
    repo.write({ 'a/1.txt': 'dirty' })
    makeCommitsFail(repo)
    const before = checkoutState(repo.root)
    const { path } = await checkedOut(repo)
    expect(checkoutState(path)).toMatchObject({ 'a/1.txt': '1', 'b/2.txt': '2' })
    expect(gitIn(path, 'status', '--porcelain', '--branch')).toBe('## HEAD (no branch)')
    expect(checkoutState(repo.root)).toEqual(before)
  })

  it('resets a used one, keeping ignored files and moving no branch', async () => {
    const repo = createRepository({ '.gitignore': 'cache/', 'a.txt': '1' })
    const worktree = await checkedOut(repo)
    const { path } = worktree
    gitIn(path, 'switch', '-c', 'agents')
    writeFiles(path, {
      'a.txt': 'x',
      'new/b.txt': '',
      'cache/c': 'kept',
      'node_modules/d': 'kept',
      '.git': null,
    })
    leaveBehind(join(worktree.gitDir, 'index.lock'))
    const next = repo.commit({ 'a.txt': '2' })

    expect(await ensureWorktree(repo, worktree, next)).toMatchObject({ created: false })
    expect(checkoutState(path)).toMatchObject({
      'a.txt': '2',
      'cache/c': 'kept',
      'node_modules/d': 'kept',
    })
    expect(existsSync(join(path, 'new'))).toBe(false)
    expect(repo.git('rev-parse', 'agents')).toBe(worktree.base)
  })

  type Made = Awaited<ReturnType<typeof checkedOut>>
  it.each<[string, (made: Made) => void]>([
    ['still locked', ({ gitDir }) => leaveBehind(join(gitDir, 'locked'), 'initializing')],
    ['with an empty commondir', ({ gitDir }) => writeFiles(gitDir, { commondir: '', index: null })],
    [
      'half deleted',
      ({ gitDir, path }) => [
        writeFiles(gitDir, { index: null }),
        writeFiles(path, { '.git': null }),
      ],
    ],
    ['without its folder', ({ path }) => rmSync(path, { recursive: true })],
    ['unknown to git', ({ gitDir }) => rmSync(gitDir, { recursive: true })],
  ])('makes again one that a kill left %s', async (_, damage) => {
    const repo = createRepository()
    const worktree = await checkedOut(repo)
    damage(worktree)
    expect(await ensureWorktree(repo, worktree, worktree.base)).toMatchObject({ created: true })
    expect(gitIn(worktree.path, 'status', '--porcelain')).toBe('')
    expect(countWorktrees(repo.root)).toBe(2)
  })

  it('refuses a place inside the repository', async () => {
    const repo = createRepository()
    const root = join(repo.root, 'data')
    await expect(ensureWorktree(repo, { root, path: join(root, '1') }, 'HEAD')).rejects.toThrow(
      'outside the repository',
    )
  })
})

it('copies named files only if the worktree ignores them too', async () => {
  const repo = createRepository({ '.gitignore': '.env*\nlocal/\n*.log\n' })
  const { path } = await checkedOut(repo)
  repo.write({
    '.worktreeinclude': '\uFEFFlocal/\r\n\r\nsecret.key\r\n',
    '.gitignore': '.env*\nlocal/\n*.log\nsecret.key\n',
    '.env': 'A=1',
    'app/.env.test': 'B=2',
    'local/한 글': 'c',
    'secret.key': '',
    'other.log': '',
  })
  expect(await copyIgnoredFiles(repo, path, ['.env*'])).toEqual([
    '.env',
    'app/.env.test',
    'local/한 글',
  ])
  expect(readFileSync(join(path, 'app/.env.test'), 'utf8')).toBe('B=2')
  expect(gitIn(path, 'status', '--porcelain')).toBe('')
})

describe('removing a worktree', () => {
  it('unlinks links, copes with read-only folders and long paths, and can be repeated', async () => {
    const repo = createRepository()
    const worktree = await checkedOut(repo)
    const outside = temporaryFolder()
    writeFiles(outside, { sentinel: 'here' })
    symlinkSync(outside, join(worktree.path, 'link'), 'junction')
    writeFiles(worktree.path, { [`${'deep/'.repeat(60)}file`]: '', 'cache/file': '' })
    chmodSync(join(worktree.path, 'cache'), 0o500)

    await removeWorktree(repo, worktree)
    await removeWorktree(repo, worktree)
    expect(existsSync(worktree.path)).toBe(false)
    expect(checkoutState(outside)).toEqual({ sentinel: 'here' })
    expect(countWorktrees(repo.root)).toBe(1)
  })

  it('deletes nothing outside its root, by name or through a link', async () => {
    const repo = createRepository()
    const [root, outside] = [temporaryFolder(), temporaryFolder()]
    writeFiles(outside, { 'inner/sentinel': 'here' })
    symlinkSync(outside, join(root, 'link'), 'junction')
    for (const path of [outside, root, join(root, '..'), join(root, 'link', 'inner')]) {
      await expect(removeWorktree(repo, { root, path })).rejects.toThrow('left alone')
    }
    expect(checkoutState(outside)).toEqual({ 'inner/sentinel': 'here' })
  })
})

describe('submodules', () => {
  it("come from the user's clone, and work in them is saved before a reset or a removal", async () => {
    const repo = createRepository()
    rmSync(addSubmodule(repo).root, { recursive: true })
    const config = repo.read('.git/config')
    const worktree = await checkedOut(repo)
    const library = join(worktree.path, 'vendor/lib')
    expect(await ensureWorktree(repo, worktree, worktree.base)).toEqual({
      created: false,
      saved: [],
      warnings: [],
    })

    writeFiles(library, { 'lib.txt': 'edited', 'new.txt': '' })
    const { saved } = await ensureWorktree(repo, worktree, worktree.base)
    expect(repo.git('show', `${saved[0]?.ref}:lib.txt`)).toBe('edited')
    expect(gitIn(worktree.path, 'status', '--porcelain')).toBe('')

    writeFiles(library, { 'lib.txt': 'committed' })
    gitIn(library, 'commit', '-am', 'Edit')
    const [work] = await removeWorktree(repo, worktree)
    expect(repo.git('show', `${work?.ref}:lib.txt`)).toBe('committed')
    expect(existsSync(worktree.path)).toBe(false)
    expect(repo.read('.git/config')).toBe(config)
  })

  it('that cannot be fetched are a warning', async () => {
    const repo = createRepository()
    rmSync(addSubmodule(repo).root, { recursive: true })
    repo.write({ '.git/modules': null, 'vendor/lib': null })
    const { warnings } = await ensureWorktree(repo, newWorktree(), 'HEAD')
    expect(warnings).toEqual([expect.stringContaining('vendor/lib could not be checked out')])
  })
})
