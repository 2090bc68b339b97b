import { assert, expect, it } from 'vitest'
import { commitTree } from '../../src/main/git/commit-tree.ts'
import { findTrailers } from '../../src/main/git/history.ts'
import { mergeCommits, pathsWithMarkers } from '../../src/main/git/merge.ts'
import { replacePaths } from '../../src/main/git/replace-paths.ts'
import { treeOf } from '../../src/main/git/revisions.ts'
import { commitOnBranch, createRepository, makeCommitsFail } from '../support/repository.ts'
import { filesOf } from './support.ts'

it('keeps both edits of one file across a rename, whatever the user has configured', async () => {
  const repo = createRepository({ 'a.txt': 'one\ntwo\nthree\nfour\nfive\nsix\n' })
  const theirs = commitOnBranch(repo, 'task', { 'a.txt': 'ONE\ntwo\nthree\nfour\nfive\nsix\n' })
  const ours = repo.commit({ 'a.txt': null, 'b.txt': 'one\ntwo\nthree\nfour\nfive\nSIX\n' })
  repo.git('config', 'merge.renames', 'false')
  const merged = await mergeCommits(repo, ours, theirs)
  expect(merged.kind).toBe('clean')
  expect(repo.git('show', `${merged.tree}:b.txt`)).toBe('ONE\ntwo\nthree\nfour\nfive\nSIX')
})

it('names conflicts, finds their markers, and can take one side of a file', async () => {
  const title = 'Title\n=======\n'
  const repo = createRepository({
    '한 글.md': 'a\n',
    '[id].lock': 'a\n',
    gone: 'a\n',
    'i.lock': title,
  })
  const theirs = commitOnBranch(repo, 'task', {
    '한 글.md': 'b\n',
    '[id].lock': 'b\n',
    gone: 'b\n',
  })
  const ours = repo.commit({ '한 글.md': 'c\n', '[id].lock': 'c\n', gone: null })

  const merged = await mergeCommits(repo, ours, theirs)
  assert(merged.kind === 'conflict')
  expect(merged.paths).toEqual(['[id].lock', 'gone', '한 글.md'])

  const tree = await replacePaths(repo, merged.tree, { source: ours, paths: ['[id].lock', 'gone'] })
  expect(filesOf(repo, tree)).toEqual(['[id].lock', 'i.lock', '한 글.md'])
  expect(await pathsWithMarkers(repo, tree, [...merged.paths, 'i.lock'])).toEqual(['한 글.md'])
})

it("commits in the user's name past hooks and signer, and finds its trailer again", async () => {
  const repo = createRepository()
  const from = repo.git('rev-parse', 'HEAD')
  makeCommitsFail(repo)
  const to = await commitTree(repo, {
    tree: await treeOf(repo, from),
    parents: [from],
    message: 'Add a thing\r\n\r\nDownbeat-Task: forged\n\n---\n',
    trailers: { 'Downbeat-Task': 'run/route' },
  })
  expect(repo.git('log', '-1', '--format=%an: %s', to)).toBe('Test: Add a thing')
  expect(await findTrailers(repo, { from, to }, 'Downbeat-Task')).toEqual([
    { commit: to, value: 'run/route' },
  ])
})

it('replaces more paths than a command line holds, and a folder by its name', async () => {
  const repo = createRepository({ 'a/b/old.txt': '', 'ab.txt': '' })
  const source = repo.git('rev-parse', 'HEAD')
  const later = repo.commit({ 'a/b/old.txt': null, 'ab.txt': null, 'new.txt': '' })
  const absent = Array.from({ length: 30_000 }, (_, at) => `vendor/${'x'.repeat(240)}${at}`)

  const tree = await replacePaths(repo, later, { source, paths: [...absent, 'a', 'new.txt'] })
  expect(filesOf(repo, tree)).toEqual(['a/b/old.txt'])
})
