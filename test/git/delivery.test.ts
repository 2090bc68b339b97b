import { readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { assert, describe, expect, it } from 'vitest'
import { advanceBase } from '../../src/main/git/advance-base.ts'
import { makeDeliveryCommit } from '../../src/main/git/delivery-commit.ts'
import { openPullRequest } from '../../src/main/git/pull-request.ts'
import { pushBranch } from '../../src/main/git/push.ts'
import {
  addRemote,
  checkoutState,
  commitOnBranch,
  createRepository,
  gitIn,
  temporaryFolder,
} from '../support/repository.ts'
import { newWorktree, standIn } from './support.ts'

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

it('pushes to a remote, unless there is none or a hook objects', async () => {
  const { repo, head } = finishedRun()
  const push = () => pushBranch(repo, { branch: 'downbeat/run', commit: head }, { env })
  expect(await push()).toEqual({ kind: 'refused', message: expect.stringContaining('no remote') })
  const remote = addRemote(repo)
  repo.hook('pre-push', 'echo "not on Fridays"; exit 1')
  expect(await push()).toEqual({
    kind: 'refused',
    message: expect.stringContaining('not on Fridays'),
  })
  repo.write({ '.git/hooks': null })
  repo.git('branch', '--force', 'downbeat/run', 'main')
  expect(await push()).toEqual({ kind: 'pushed', remote: 'origin' })
  expect(gitIn(remote, 'rev-parse', 'downbeat/run')).toBe(head)
})

describe('a pull request', () => {
  const url = 'https://example.com/pull/1'
  const draft = { branch: 'downbeat/run', base: 'main', title: '--web $(x)', body: '# Tâches\n' }

  it('is opened once, with its body on stdin', async () => {
    const repo = createRepository()
    const record = join(temporaryFolder(), 'record')
    const folder = standIn(
      'gh',
      `if [ "$2" = create ]; then printf '%s\\n' "$@" >> "$RECORD"; cat >> "$RECORD"; fi\nif [ -f "$RECORD" ]; then echo ${url}; fi`,
    )
    const open = () =>
      openPullRequest(repo, {
        ...draft,
        env: { PATH: folder + delimiter + env.PATH, RECORD: record },
      })
    expect(await open()).toEqual({ kind: 'opened', url })
    expect(await open()).toEqual({ kind: 'already-open', url })
    expect(readFileSync(record, 'utf8')).toBe(
      'pr\ncreate\n--head=downbeat/run\n--base=main\n--title=--web $(x)\n--body-file=-\n# Tâches\n',
    )
  })

  it.each([
    ['acme', 'me:downbeat/run', '.headRepositoryOwner.login == "me"'],
    ['me', 'downbeat/run', '.isCrossRepository | not'],
  ])('to a repository of %s names its head %s', async (owner, head, filter) => {
    const repo = createRepository()
    repo.git('remote', 'add', 'origin', 'https://example.com/me/widget.git')
    repo.git('remote', 'add', 'other', `https://example.com/${owner}/widget.git`)
    const record = join(temporaryFolder(), 'record')
    const folder = standIn(
      'gh',
      `case "$*" in
        repo*/me/widget.git) echo me ;;
        repo*) echo ${owner} ;;
        *) echo "$*" >> "$RECORD"; if [ "$2" = create ]; then cat > /dev/null; echo ${url}; fi ;;
      esac`,
    )
    const withGh = { PATH: folder + delimiter + env.PATH, RECORD: record }
    expect(await openPullRequest(repo, { ...draft, env: withGh })).toEqual({ kind: 'opened', url })
    const [list, create] = readFileSync(record, 'utf8').split('\n')
    expect(list).toContain('--head=downbeat/run ')
    expect(list).toContain(`select(${filter})`)
    expect(create).toContain(`--head=${head} `)
  })

  it('is refused when gh is missing or signed out', async () => {
    const repo = createRepository()
    const open = (PATH: string) => openPullRequest(repo, { ...draft, env: { PATH } })
    expect(await open(temporaryFolder())).toEqual({
      kind: 'refused',
      message: expect.stringContaining('was not found'),
    })
    expect(await open(standIn('gh', 'echo "run gh auth login" >&2; exit 4'))).toEqual({
      kind: 'refused',
      message: 'run gh auth login',
    })
  })
})
