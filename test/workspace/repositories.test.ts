import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import {
  addSubmodule,
  checkoutState,
  createRepository,
  emptyRepository,
  makeCommitsFail,
} from '../support/repository.ts'

it('leaves a dirty checkout byte for byte as it was, and needs no identity, hook or signer', async () => {
  const repo = createRepository(
    { 'a.txt': 'old\n', 'b.txt': 'old\n' },
    { name: '我的 prøject', identity: false },
  )
  repo.write({ 'a.txt': 'staged\n' })
  repo.git('add', 'a.txt')
  repo.write({ 'a.txt': 'unstaged\r\n', 'b.txt': null, 'мой файл.txt': 'untracked\n' })
  makeCommitsFail(repo)
  const before = checkoutState(repo.root)
  const world = await setUpApp({
    repo,
    rules: [forTask('a', [{ append: 'a.txt', content: 'new\n' }, write('мой файл.txt')])],
  })
  const run = await world.start(
    { ...planOf('a'), title: 'Größe: 한 글?' },
    { checks: ['test -e b.txt'] },
  )

  const { status, branch, preflight } = await run.settled()
  expect([status, branch]).toEqual(['done', 'downbeat/größe-한-글'])
  expect(preflight).toContainEqual({
    level: 'warning',
    text: expect.stringMatching(/uncommitted changes: .*мой файл\.txt/),
  })
  expect(await run.show('a.txt')).toBe('old\nnew')
  expect(repo.git('log', '-1', '--format=%an', branch)).toBe('Downbeat')
  expect(checkoutState(repo.root)).toEqual(before)

  // The commit that delivers is the user's own, so here their policy does apply.
  repo.git('config', 'user.name', 'Test')
  repo.git('config', 'user.email', 'test@example.com')
  expect(await run.deliver('squash')).toMatchObject({
    state: 'refused',
    message: 'pre-commit says no',
  })
  expect(checkoutState(repo.root)).toEqual(before)
})

it('offers a first commit where there is none, and runs from a detached HEAD', async () => {
  const repo = emptyRepository()
  repo.write({ 'notes.md': 'hello\n' })
  const world = await setUpApp({ repo })
  const path = repo.root
  expect(await world.app.call('repo.inspect', { path })).toMatchObject({
    commit: null,
    findings: [{ level: 'error' }],
  })
  await expect(world.start(planOf('a'))).rejects.toThrow(/no commit/)
  expect((await world.app.call('overview', {})).runs).toEqual([])

  await world.app.call('repo.firstCommit', { path })
  repo.git('checkout', '--quiet', '--detach')
  const run = await world.start(planOf('a'))
  expect(await run.settled()).toMatchObject({
    status: 'done',
    base: { branch: null, commit: repo.git('rev-parse', 'HEAD') },
  })
  expect((await run.deliver('merge'))?.message).toContain('began on a detached HEAD')
})

it('gives agents and checks a submodule, saves work done inside it, and still removes the worktree', async () => {
  const repo = createRepository()
  addSubmodule(repo)
  const world = await setUpApp({
    repo,
    rules: [forTask('a', [{ run: 'cp vendor/lib/lib.txt a.txt' }, write('vendor/lib/patch.txt')])],
  })
  const run = await world.start(planOf('a'), { checks: ['test -e vendor/lib/lib.txt'] })

  expect((await run.settled()).status).toBe('done')
  expect(await run.show('a.txt')).toBe('library')
  expect(await run.history()).toContain(
    'Work in the submodule vendor/lib cannot land, and was saved to',
  )
  expect(world.worktrees()).toEqual([])
})

it('keeps two runs of one title on one repository apart, and delivers both', async () => {
  const both = gate()
  const world = await setUpApp({ rules: [forTask('*', [both.step, write('{{task}}.txt')])] })
  const runs = await Promise.all([world.start(planOf('a')), world.start(planOf('b'))])
  await expect.poll(() => world.calls()).toHaveLength(2)
  expect(world.calls().map(({ slot }) => slot)).toEqual(expect.arrayContaining(['1', '2']))
  both.open()

  await Promise.all(runs.map((run) => run.settled()))
  expect(await Promise.all(runs.map((run) => run.files()))).toEqual([
    ['README.md', 'a.txt'],
    ['README.md', 'b.txt'],
  ])
  for (const run of runs) expect((await run.deliver('merge'))?.state).toBe('delivered')
  expect(world.repo.git('ls-files').split('\n')).toEqual(['README.md', 'a.txt', 'b.txt'])
})

it('takes another name for its branch when a branch made during review rules it out', async () => {
  const world = await setUpApp()
  const run = await world.start(planOf('a'), { settings: { requireReview: true } })
  world.repo.git('branch', 'downbeat')
  await run.answer({ action: 'approve' })
  expect(await run.settled()).toMatchObject({ status: 'done', branch: 'downbeat-sample-work-2' })
})
