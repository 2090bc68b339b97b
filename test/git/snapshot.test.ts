import { readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { snapshotTree, snapshotWorktree } from '../../src/main/git/snapshot.ts'
import {
  createRepository,
  gitIn,
  makeCommitsFail,
  temporaryFolder,
  writeFiles,
} from '../support/repository.ts'
import { checkedOut, filesOf, leaveBehind } from './support.ts'

it('holds the real files after an agent commits, switches branch and edits on', async () => {
  const repo = createRepository(
    { 'a.txt': 'a', 'gone.txt': '', '.gitignore': '.env' },
    { identity: false },
  )
  const { path, base, gitDir } = await checkedOut(repo)
  writeFiles(path, { 'a.txt': 'committed', 'gone.txt': null })
  gitIn(path, 'commit', '-am', 'Mine')
  gitIn(path, 'switch', '-c', 'elsewhere')
  writeFiles(path, { 'staged.txt': 'staged' })
  gitIn(path, 'add', '.')
  writeFiles(path, { 'staged.txt': 'unstaged', '한 글.md': '', '.env': 'secret' })
  makeCommitsFail(repo)
  leaveBehind(join(gitDir, 'index.lock'))
  const index = readFileSync(join(gitDir, 'index'))

  const { commit, tree } = await snapshotWorktree(repo, path, { parent: base, message: 'Work' })
  expect(filesOf(repo, commit)).toEqual(['.gitignore', 'a.txt', 'staged.txt', '한 글.md'])
  expect(repo.git('show', `${tree}:staged.txt`)).toBe('unstaged')
  expect(repo.git('log', '-1', '--format=%P %an', commit)).toBe(`${base} Downbeat`)
  expect(readFileSync(join(gitDir, 'index'))).toEqual(index)
})

it('sees an edit of the same size made in the instant of the checkout', async () => {
  const repo = createRepository({ 'a.txt': 'one' })
  repo.git('config', 'core.trustctime', 'false')
  const { path, gitDir } = await checkedOut(repo)
  const backdate = (file: string) => utimesSync(file, 1e9, 1e9)
  backdate(join(path, 'a.txt'))
  gitIn(path, 'update-index', '--refresh')
  backdate(join(gitDir, 'index'))
  writeFiles(path, { 'a.txt': 'two' })
  backdate(join(path, 'a.txt'))
  expect(repo.git('show', `${await snapshotTree(repo, path)}:a.txt`)).toBe('two')
})

it('takes in the files of repositories that an agent started, even at the root', async () => {
  const repo = createRepository()
  const { path } = await checkedOut(repo)
  writeFiles(path, { 'app/main.rs': '', 'app/inner/x': '', 'site/index.html': '', '.git': null })
  for (const folder of ['.', 'app', 'app/inner', 'site']) gitIn(join(path, folder), 'init')
  gitIn(join(path, 'site'), 'commit', '--allow-empty', '-m', 'Start')
  expect(filesOf(repo, await snapshotTree(repo, path))).toEqual([
    'README.md',
    'app/inner/x',
    'app/main.rs',
    'site/index.html',
  ])
})

it("leaves out by-products and the user's own excludes, unless they are tracked", async () => {
  const repo = createRepository({ 'node_modules/vendored.js': 'old' })
  const home = temporaryFolder()
  writeFiles(home, { ignore: '*.swp' })
  repo.git('config', 'core.excludesFile', join(home, 'ignore'))
  const { path } = await checkedOut(repo)
  writeFiles(path, {
    'node_modules/vendored.js': 'new',
    'node_modules/x.js': '',
    'a/__pycache__/a.pyc': '',
    'a.swp': '',
  })
  const tree = await snapshotTree(repo, path)
  expect(filesOf(repo, tree)).toEqual(['node_modules/vendored.js'])
  expect(repo.git('show', `${tree}:node_modules/vendored.js`)).toBe('new')
})
