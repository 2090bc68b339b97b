import { assert, describe, expect, it } from 'vitest'
import { advanceBase } from '../../src/main/git/advance-base.ts'
import { makeDeliveryCommit } from '../../src/main/git/delivery-commit.ts'
import { pushBranch } from '../../src/main/git/remote-branch.ts'
import {
  addRemote,
  checkoutState,
  commitOnBranch,
  createRepository,
  gitIn,
} from '../support/repository.ts'
import { newWorktree } from './support.ts'

const { env } = process

function finishedRun() {
  const repo = createRepository({ 'a.txt': 'a\n', 'b.txt': 'b\n' })
  const base = repo.git('rev-parse', 'HEAD')
  const head = commitOnBranch(repo, 'downbeat/run', { 'a.txt': 'A\n', 'new.txt': 'new\n' })
  return { repo, base, head, worktree: newWorktree(), message: 'Deliver\n\n# Tasks', env }
}

describe.each(['merge', 'squash'] as const)('a %s commit', (method) => {
  it("is made on a base that has moved, with the user's hooks, and only once", async () => {
    const { repo, ...run } = finishedRun()
    const base = repo.commit({ 'b.txt': 'B\n' })
    repo.hook('commit-msg', 'echo "Hooked: yes" >> "$1"')
    repo.git('config', 'core.hooksPath', '.git/hooks')
    const made = await makeDeliveryCommit(repo, { ...run, base, method })
    assert(made.kind === 'committed')
    const parents = method === 'merge' ? `${base} ${run.head}` : base
    expect(repo.git('log', '-1', '--format=%P', made.commit)).toBe(parents)
    expect(repo.git('log', '-1', '--format=%B', made.commit)).toMatch(
      /^Deliver\n\n# Tasks\n?Hooked: yes$/,
    )
    expect(repo.git('show', `${made.tree}:a.txt`, `${made.tree}:b.txt`)).toBe('A\nB')
    expect(repo.git('rev-parse', 'main')).toBe(base)
    expect(await makeDeliveryCommit(repo, { ...run, base: made.commit, method })).toEqual({
      kind: 'already-delivered',
    })
  })

  it('takes a message that no command line holds', async () => {
    const { repo, ...run } = finishedRun()
    const message = `Deliver\n${'\n- One more task'.repeat(10_000)}`
    const made = await makeDeliveryCommit(repo, { ...run, message, method })
    assert(made.kind === 'committed')
    expect(repo.git('log', '-1', '--format=%B', made.commit)).toBe(message)
  })

  it('is refused in their own words by a hook or a signer, and can be tried again', async () => {
    const { repo, ...run } = finishedRun()
    const deliver = () => makeDeliveryCommit(repo, { ...run, method })
    repo.hook('commit-msg', 'echo "needs a ticket" >&2; exit 1')
    expect(await deliver()).toEqual({
      kind: 'refused',
      message: expect.stringContaining('needs a ticket'),
    })
    repo.write({ '.git/hooks': null })
    repo.git('config', 'commit.gpgSign', 'true')
    repo.git('config', 'gpg.program', 'false')
    expect(await deliver()).toEqual({
      kind: 'refused',
      message: expect.stringContaining('failed to sign'),
    })
    repo.git('config', 'commit.gpgSign', 'false')
    expect(await deliver()).toMatchObject({ kind: 'committed' })
  })
})

it('reports a conflict with the base', async () => {
  const { repo, ...run } = finishedRun()
  const base = repo.commit({ 'a.txt': 'other\n' })
  expect(await makeDeliveryCommit(repo, { ...run, base, method: 'merge' })).toEqual({
    kind: 'conflict',
    paths: ['a.txt'],
  })
})

describe('moving the base branch', () => {
  it('updates the checkout, keeps unrelated edits, and accepts a replay', async () => {
    const { repo, base: from, head: to } = finishedRun()
    repo.write({ 'b.txt': 'mine\n' })
    repo.git('config', 'branch.main.mergeOptions', '--squash')
    expect(await advanceBase(repo, 'main', { from, to, env })).toEqual({ kind: 'moved' })
    expect(await advanceBase(repo, 'main', { from, to, env })).toEqual({ kind: 'moved' })
    expect([repo.git('rev-parse', 'HEAD'), repo.read('a.txt'), repo.read('b.txt')]).toEqual([
      to,
      'A\n',
      'mine\n',
    ])
  })

  it.each([
    ['an edited', { 'a.txt': 'mine\n' }],
    ['an untracked', { 'new.txt': 'mine\n' }],
    ['an ignored', { 'new.txt': 'mine\n', '.git/info/exclude': 'new.txt' }],
  ])('loses nothing when %s file is in the way', async (_, files) => {
    const { repo, base: from, head: to } = finishedRun()
    repo.git('config', 'merge.autoStash', 'true')
    repo.write(files)
    const state = () => ({
      ...checkoutState(repo.root),
      '.git/index': repo.git('ls-files', '--stage'),
    })
    const before = state()
    expect(await advanceBase(repo, 'main', { from, to, env })).toEqual({
      kind: 'in-the-way',
      path: repo.root,
      message: expect.stringContaining(Object.keys(files)[0]!),
    })
    expect(state()).toEqual(before)
    expect(repo.git('rev-parse', 'main')).toBe(from)
  })

  it('touches no checkout when none has the branch, and notices that it has moved', async () => {
    const { repo, base: from, head: to } = finishedRun()
    repo.git('branch', 'dev')
    const actual = repo.commit({ 'c.txt': '' })
    const before = checkoutState(repo.root)
    expect(await advanceBase(repo, 'dev', { from, to, env })).toEqual({ kind: 'moved' })
    expect(await advanceBase(repo, 'main', { from, to, env })).toEqual({ kind: 'stale', actual })
    expect(repo.git('rev-parse', 'dev')).toBe(to)
    expect(checkoutState(repo.root)).toEqual(before)
  })
})

it('pushes to a remote, unless a hook objects', async () => {
  const { repo, head } = finishedRun()
  const push = () =>
    pushBranch(repo, { remote: 'origin', branch: 'downbeat/run', commit: head }, { env })
  const remote = addRemote(repo)
  repo.hook('pre-push', 'echo "not on Fridays"; exit 1')
  expect(await push()).toEqual({
    kind: 'refused',
    message: expect.stringContaining('not on Fridays'),
  })
  repo.write({ '.git/hooks': null })
  repo.git('branch', '--force', 'downbeat/run', 'main')
  expect(await push()).toEqual({ kind: 'pushed' })
  expect(gitIn(remote, 'rev-parse', 'downbeat/run')).toBe(head)
})
