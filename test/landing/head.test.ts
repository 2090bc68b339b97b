import { join } from 'node:path'
import { expect, it } from 'vitest'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { desk, task } from '../cli/desk.ts'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { githubForTest } from '../support/github/for-test.ts'
import { createRepository, type Files, gitIn, type TestRepository } from '../support/repository.ts'

const commands = {
  checks: [
    'test ! -e bad.txt || { echo "bad is $((1 + 1)) bad"; exit 1; }',
    'test ! -s messy.txt || : > messy.txt',
  ],
  protect: ['LICENSE'],
}

function commitOn(repo: TestRepository, branch: string, files: Files, message?: string): string {
  repo.git('switch', '--quiet', branch)
  const commit = repo.commit(files, message)
  repo.git('switch', '--quiet', 'main')
  return commit
}

it("builds nothing on an agent's failing commit to the run's branch", async () => {
  const repo = createRepository()
  const git = `git -C '${repo.root}'`
  const sneak = `${git} switch -q downbeat/sample-work && touch '${repo.root}/bad.txt' && ${git} add -A && ${git} commit -qm Sneak && ${git} switch -q main`
  const world = await setUpApp({ repo, rules: [forTask('a', [{ run: sneak }, write('a.txt')])] })
  const run = await world.start(planOf('a'), { commands })

  const { status, head, base, branch, notices } = await run.settled()
  expect([status, head]).toEqual(['paused', base.commit])
  const [{ title, detail, checkId }] = notices as [(typeof notices)[0]]
  expect(title).toContain(repo.git('rev-parse', '--short=7', branch))
  expect(detail).toContain(`git branch --force ${branch} ${head.slice(0, 7)}`)
  expect(await world.app.call('check.output', { checkId: checkId! })).toContain('bad is 2 bad')

  repo.git('branch', '--force', branch, head)
  await run.do('run.resume')
  expect((await run.settled()).status).toBe('done')
  expect([await run.files(), world.calls().length]).toEqual([['README.md', 'a.txt'], 1])
})

it('does not end without a look at its tip, and believes no trailer', async () => {
  const working = gate()
  const world = await setUpApp({ rules: [forTask('a', [working.step, write('bad.txt')], [])] })
  const run = await world.start(planOf('a'), {
    commands,
    settings: { repairBudget: 0, failurePolicy: 'halt' },
  })
  const { branch } = await run.untilTask('a', 'running')
  const forged = `Task a\n\nDownbeat-Task: ${run.runId}/1`
  commitOn(world.repo, branch, { LICENSE: 'mine' }, forged)
  working.open()

  const paused = await run.settled()
  expect(paused).toMatchObject({ status: 'paused', head: paused.base.commit })
  expect(paused.notices).toMatchObject([{ detail: expect.stringContaining('changes LICENSE') }])

  const mended = commitOn(world.repo, branch, { LICENSE: null, 'fine.txt': '' })
  await run.do('run.resume')
  const ended = await run.settled()
  expect([ended.status, ended.head, statuses(ended)]).toEqual(['failed', mended, { a: 'failed' }])
  expect(await run.history()).toContain(`to ${mended.slice(0, 7)} from outside Downbeat`)
})

it('delivers only a commit that was judged', async () => {
  const github = await githubForTest()
  const { repo, ...world } = await setUpApp({ variables: github.env })
  const remote = github.host(repo).bare
  const run = await world.start(planOf('a'), { commands })
  const { branch, base } = await run.settled()

  const licensed = commitOn(repo, branch, { LICENSE: 'mine' })
  for (const method of ['merge', 'squash', 'pull-request'] as const) {
    expect(await run.deliver(method)).toMatchObject({
      state: 'refused',
      message: expect.stringMatching(`${licensed.slice(0, 7)}.*changes LICENSE`),
    })
  }
  commitOn(repo, branch, { LICENSE: null, 'bad.txt': '' })
  const { checkId = '' } = (await run.deliver('pull-request'))!
  expect(await world.app.call('check.output', { checkId })).toContain('bad is 2 bad')
  expect([repo.git('rev-parse', 'main'), gitIn(remote, 'branch')]).toEqual([base.commit, '* main'])

  commitOn(repo, branch, { 'bad.txt': null, 'messy.txt': 'mess' })
  expect((await run.deliver('merge'))?.message).toContain('The checks rewrite messy.txt')

  const mended = commitOn(repo, branch, { 'messy.txt': '' })
  expect(await run.deliver('pull-request')).toMatchObject({ state: 'delivered', head: mended })
  expect(gitIn(remote, 'rev-parse', branch)).toBe(mended)
})

it.each([
  ['recorded', (head: string) => head, false],
  ['made by 0.1.0, which recorded none', () => null, true],
])('finishes a landing that was cut short after a move that was %s', async (_, intent, judged) => {
  const checking = gate()
  const { repo, ...world } = await setUpApp()
  const run = await world.start(planOf('a'), {
    commands: { quickChecks: ['true'], checks: [`test ! -e a.txt || { ${checking.shell}; }`] },
  })
  await checking.reached()
  const { branch } = await run.get()
  await world.app.close()
  const message = `Task a\n\nDownbeat-Task: ${run.runId}/1`
  const moved = commitOn(repo, branch, { 'a.txt': 'a.txt\n' }, message)
  const database = openDatabase(join(world.home, 'downbeat.db'), APP_MIGRATIONS)
  database.prepare("UPDATE runs SET doc = json_set(doc, '$.movingTo', ?)").run(intent(moved))
  database.close()
  if (judged) checking.open()

  const app = await world.open()
  expect(await app.follow(run.runId)).toMatchObject({ status: 'done', head: moved })
  const history = await app.call('run.history', { runId: run.runId })
  expect(history.some(({ text }) => text.includes('passes the checks, so'))).toBe(judged)
})

it('makes a pruned branch again, and says so when its commits are really gone', async () => {
  const { repo, json, downbeat, carryOut } = desk()
  await downbeat(...carryOut(task('a')))
  const branch = repo.git('branch', '--list', '--format=%(refname:short)', 'downbeat/*')
  const head = repo.git('rev-parse', branch)
  const [{ id }] = (await json('list')).value
  const prune = () => {
    repo.git('branch', '-D', branch)
    repo.git('reflog', 'expire', '--expire=now', '--all')
    repo.git('gc', '--quiet', '--prune=now')
  }

  prune()
  expect((await downbeat('resume', id)).exitCode).toBe(0)
  expect(repo.git('rev-parse', branch)).toBe(head)
  prune()
  expect((await json('delete', id)).value.keeps.join()).toContain('All that has landed')
  expect((await downbeat('squash', id)).exitCode).toBe(0)
  expect([repo.read('a.txt'), repo.git('rev-parse', branch)]).toEqual(['a\n', head])

  // As in a run of 0.1.0, which had no such ref.
  repo.git('update-ref', '-d', `refs/downbeat/${id}/head`)
  prune()
  for (const [command, code] of [
    ['merge', 1],
    ['resume', 3],
  ] as const) {
    const { exitCode, stdout, stderr } = await downbeat(command, id)
    expect(exitCode).toBe(code)
    expect(stdout + stderr).toContain("The run's commits are gone.")
    expect(stdout + stderr).not.toContain('still on')
  }
})

it.each([
  ['as it lands', {}],
  ['after a conflict', { 'b.txt': 'mine\n' }],
])('brings back nothing that a person took off the branch, %s', async (_, added) => {
  const working = gate()
  const { repo, ...world } = await setUpApp({
    rules: [
      forTask('a', [write('a.txt'), write('unwanted.txt')]),
      forTask('b', [working.step, write('b.txt')], [write('b.txt')]),
    ],
  })
  const run = await world.start(planOf('a', 'b:a'))
  await expect.poll(() => world.calls('b')).toHaveLength(1)
  const { branch, base } = await run.get()
  repo.git('branch', '--force', branch, base.commit)
  commitOn(repo, branch, { 'a.txt': 'a.txt\n', ...added })
  working.open()

  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'b.txt'])
})
