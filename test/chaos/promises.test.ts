import { join } from 'node:path'
import { expect, it } from 'vitest'
import { commitOnBranch, createRepository, type Files } from '../support/repository.ts'
import { BY_USER } from './mishaps.ts'
import { type Aftermath, belongings, brokenPromises } from './promises.ts'

const FILES = { '.gitignore': '.env\n', code: 'tidy\n' }

it.skipIf(process.platform === 'win32')('notices each promise that a run has broken', () => {
  const repo = createRepository(FILES)
  /** Moves the branch to a commit of these files, and back. */
  function visit(name: string, files: Files, reason = 'land') {
    const commit = commitOnBranch(repo, name, files)
    for (const to of [commit, 'main']) repo.git('update-ref', '-m', reason, 'refs/heads/run', to)
    return commit
  }
  visit('mine', { broken: 'by the user' }, BY_USER)
  repo.write({ '.env': 'TOKEN=1\n', code: 'mine\n' })
  repo.git('stash')
  const sound: Aftermath = {
    repo,
    branch: 'run',
    reflogs: [join(repo.commonDir, 'logs/refs/heads/run')],
    commands: { setup: ['test ! -e no-setup'], checks: ['echo tidy > code', 'test ! -e broken'] },
    tree: FILES,
    kept: {},
    before: belongings(repo),
    calls: { played: ['a', 'b'], expected: ['b', 'a'] },
  }
  expect(brokenPromises(sound)).toEqual([])

  const broken = visit('broken', { broken: '', leaked: 'TOKEN=1\n' })
  const noSetup = visit('no-setup', { 'no-setup': '' })
  const untidy = visit('untidy', { code: 'untidy\n' })
  repo.git('stash', 'pop')
  expect(
    brokenPromises({
      ...sound,
      tree: { code: 'tidy\n', more: 'tidy\n' },
      kept: { 'lib/a': 'a\n' },
      calls: { played: ['a', 'a'], expected: ['a', 'b'] },
    }),
  ).toEqual([
    `a fresh clone of ${broken} fails test ! -e broken`,
    `a fresh clone of ${noSetup} fails test ! -e no-setup`,
    `${untidy} is not the tree that the checks test`,
    'lib/a is in no ref',
    "the user's stash was touched",
    "the user's checkout was touched",
    '.env is in a commit',
    'a call too many: a',
    'a call is missing: b',
    expect.stringContaining('the branch should not have .gitignore'),
    expect.stringContaining('the branch lacks more'),
  ])
})
