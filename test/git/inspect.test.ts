import { join } from 'node:path'
import { afterEach, expect, it, vi } from 'vitest'
import { makeFirstCommit } from '../../src/main/git/first-commit.ts'
import { inspectRepository, NoCommitsError } from '../../src/main/git/inspect.ts'
import { readFilesAt } from '../../src/main/git/read-files.ts'
import { isAncestor, resolveCommit } from '../../src/main/git/revisions.ts'
import { InputError } from '../../src/shared/input-error.ts'
import {
  addRemote,
  checkoutState,
  createRepository,
  emptyRepository,
  makeCommitsFail,
  temporaryFolder,
} from '../support/repository.ts'
import { filesOf, standIn } from './support.ts'

afterEach(() => vi.unstubAllEnvs())

it('describes a dirty checkout that is behind its upstream, without touching it', async () => {
  const repo = createRepository({ 'src/a b.txt': 'a\n', 'same.txt': 'same\n' })
  const first = repo.git('rev-parse', 'HEAD')
  repo.commit({ 'later.txt': '' })
  addRemote(repo)
  repo.git('reset', '--hard', first)
  repo.git('branch', 'dev')
  repo.write({ 'src/a b.txt': 'edited\n', '한 글.md': '', 'same.txt': 'same\n' })
  const before = checkoutState(repo.root)

  expect(await inspectRepository(join(repo.root, 'src'))).toEqual({
    root: repo.root,
    commonDir: repo.commonDir,
    branch: 'main',
    commit: first,
    branches: ['dev', 'main'],
    uncommitted: ['src/a b.txt', '한 글.md'],
    upstream: { name: 'origin/main', ahead: 0, behind: 1 },
    submodules: [],
    remotes: ['origin'],
  })
  expect(checkoutState(repo.root)).toEqual(before)
})

it('reports a detached HEAD, even with GIT_DIR aimed at another repository', async () => {
  const repo = createRepository()
  repo.git('checkout', '--detach')
  vi.stubEnv('GIT_DIR', createRepository().commonDir)
  expect(await inspectRepository(repo.root)).toMatchObject({
    commonDir: repo.commonDir,
    branch: null,
  })
})

it('refuses a missing folder and one that is no repository', async () => {
  const folder = temporaryFolder()
  await expect(inspectRepository(folder)).rejects.toThrow(InputError)
  await expect(inspectRepository(folder)).rejects.toThrow('is not a git repository')
  await expect(inspectRepository(join(folder, 'gone'))).rejects.toThrow('There is no folder')
})

it('refuses a git that is too old or missing', async () => {
  const repo = createRepository()
  vi.stubEnv('PATH', standIn('git', 'echo "git version 2.37.1 (Apple Git-137.1)"'))
  await expect(inspectRepository(repo.root)).rejects.toThrow('2.38 or newer, and this is 2.37.1')
  vi.stubEnv('PATH', temporaryFolder())
  await expect(inspectRepository(repo.root)).rejects.toThrow('Git was not found')
})

it('makes a first commit on request, once, with no identity, hook or signer', async () => {
  const repo = emptyRepository({ identity: false })
  repo.write({ 'a.txt': 'a', '.gitignore': '.env', '.env': 'secret' })
  makeCommitsFail(repo)
  await expect(inspectRepository(repo.root)).rejects.toThrow(NoCommitsError)

  const commit = await makeFirstCommit(repo.root)
  expect(await makeFirstCommit(repo.root)).toBe(commit)
  expect(filesOf(repo, commit)).toEqual(['.gitignore', 'a.txt'])
  expect(await inspectRepository(repo.root)).toMatchObject({ commit, uncommitted: [] })
})

it('resolves names, never as options, and reads files at a commit', async () => {
  const repo = createRepository({ 'a.txt': 'één\n', 'dir/한 글.md': 'b' })
  const first = repo.git('rev-parse', 'HEAD')
  const second = repo.commit({ 'a.txt': 'two' })
  expect(await resolveCommit(repo, 'main')).toBe(second)
  expect(await resolveCommit(repo, '--all')).toBeNull()
  expect(await isAncestor(repo, first, second)).toBe(true)
  expect(await isAncestor(repo, second, first)).toBe(false)
  const files = await readFilesAt(repo, first, ['no\nsuch', 'a.txt', 'dir', 'dir/한 글.md'])
  expect(Object.fromEntries(files)).toEqual({ 'a.txt': 'één\n', 'dir/한 글.md': 'b' })
})
