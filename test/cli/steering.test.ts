import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { githubForTest } from '../support/github/for-test.ts'
import { gitIn, temporaryFolder } from '../support/repository.ts'
import { desk, forTask, task, writesItsFile } from './desk.ts'

const statuses = ({ value }: { value: { tasks: { id: string; status: string }[] } }) =>
  Object.fromEntries(value.tasks.map(({ id, status }) => [id, status]))

/** A desk whose agents wait until they are released. */
function slowDesk() {
  const gate = join(temporaryFolder(), 'go')
  const user = desk({
    rules: [
      forTask('*', { steps: [{ say: 'Working.' }, { waitFor: gate }, ...writesItsFile.steps!] }),
    ],
  })
  return { ...user, release: () => writeFileSync(gate, '') }
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

it('stops its agents at Ctrl-C, says how to resume, and resumes their sessions', async () => {
  const { start, json, carryOut, calls, release } = slowDesk()
  const running = start(carryOut(task('a')))
  await expect.poll(calls).toHaveLength(1)
  running.kill('SIGINT')
  const { exitCode, stderr } = await running
  expect(exitCode).toBe(130)
  expect(isAlive(calls()[0]!.pid)).toBe(false)

  release()
  const id = /downbeat resume (\S+)/.exec(stderr)![1]!
  expect(await json('resume', id)).toMatchObject({ exitCode: 0, value: { status: 'done' } })
  expect(calls()[1]).toMatchObject({ resumed: true, session: calls()[0]!.session })
})

it('pauses a run that another terminal drives, and cancels one that nobody does', async () => {
  const { start, json, carryOut, calls } = slowDesk()
  const running = start(carryOut(task('a')))
  await expect.poll(calls).toHaveLength(1)
  const [{ id }] = (await json('list')).value
  expect(await json('pause', id)).toMatchObject({ exitCode: 0, value: { status: 'paused' } })
  expect(await running).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining(`downbeat resume ${id}`),
  })

  const resumed = start(['resume', id])
  await expect.poll(calls).toHaveLength(2)
  resumed.kill('SIGHUP')
  expect((await resumed).exitCode).toBe(129)
  expect(isAlive(calls()[1]!.pid)).toBe(true)
  expect(await json('cancel', id)).toMatchObject({ exitCode: 0, value: { status: 'cancelled' } })
  expect(isAlive(calls()[1]!.pid)).toBe(false)

  expect((await start(['replan', id])).stderr).toContain('downbeat again')
  expect(await json('again', id)).toMatchObject({ exitCode: 3, value: { status: 'review' } })
})

it('stops an agent that a killed driver left at work, and skips its task', async () => {
  const { start, json, carryOut, calls } = slowDesk()
  const running = start(carryOut(task('a')))
  await expect.poll(calls).toHaveLength(1)
  running.kill('SIGKILL')
  const id = /Run +(\S+)/.exec((await running).stderr)![1]!
  expect(isAlive(calls()[0]!.pid)).toBe(true)
  expect((await json('stop', id, 'a')).exitCode).toBe(0)
  expect(isAlive(calls()[0]!.pid)).toBe(false)
  expect(statuses(await json('skip', id, 'a'))).toEqual({ a: 'skipped' })
  expect(calls()).toHaveLength(1)
})

it('hands a paused task over, keeps agents out of it, and lands what is handed back', async () => {
  const { start, downbeat, json, carryOut, calls, repo } = slowDesk()
  const running = start(carryOut(task('a')))
  await expect.poll(calls).toHaveLength(1)
  const [{ id }] = (await json('list')).value
  await json('pause', id)
  await running

  const { cwd, session } = calls()[0]!
  const taken = await downbeat('take-over', id, 'a')
  expect(taken.exitCode).toBe(0)
  expect(taken.stdout).toContain(`It is yours, in ${cwd}.`)
  expect(taken.stdout).toContain(`--resume ${session}`)
  expect(taken.stdout).toContain(`downbeat hand-back ${id} a`)
  writeFileSync(join(cwd, 'a.txt'), 'by hand\n')
  expect(await downbeat('retry', id, 'a')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Hand it back first.'),
  })
  expect(readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe('by hand\n')

  await json('hand-back', id, 'a')
  const { value } = await json('resume', id)
  expect(value.status).toBe('done')
  expect(repo.git('show', `${value.branch}:a.txt`)).toBe('by hand')
  expect(calls()).toHaveLength(1)
})

it('names the command for each held task, and goes on when it is given', async () => {
  const { downbeat, json, carryOut, calls } = desk({
    rules: [
      forTask('empty', {}),
      forTask('asks', { end: { done: '<question>\nWhich encoding?\n</question>' } }, writesItsFile),
      forTask('denied', { steps: [{ denied: 'make schema V=1 | tail' }] }, writesItsFile),
    ],
  })
  const held = await downbeat(...carryOut(task('empty'), task('asks'), task('denied')))
  expect(held.exitCode).toBe(3)
  expect(held.stdout.match(/Which encoding/g)).toHaveLength(1)
  const id = /downbeat accept (\S+) empty/.exec(held.stdout)![1]!
  expect(held.stdout).toContain(`downbeat allow ${id} denied`)
  expect(await downbeat('skip', id, 'nope')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('It has empty, asks and denied'),
  })

  expect(statuses(await json('allow', id, 'den'))).toEqual({
    empty: 'held',
    asks: 'held',
    denied: 'landed',
  })
  expect(calls().at(-1)?.argv.join(' ')).toContain('Bash(make schema *)')
  expect(statuses(await json('answer', id, 'asks', 'Use', 'UTF-8')).asks).toBe('landed')
  expect(calls().at(-1)?.prompt).toContain('Use UTF-8')
  expect(await json('accept', id, 'empty')).toMatchObject({
    exitCode: 0,
    value: { status: 'done' },
  })
})

it('names the refused command that a failed task needed, and offers to allow it', async () => {
  const { downbeat, json, carryOut } = desk({
    rules: [
      {
        match: { includes: ['You may now run'] },
        turns: [{ steps: [{ write: 'made', content: '' }] }],
      },
      { match: { heading: '# Repair' }, turns: [{}] },
      forTask('a', { steps: [{ denied: 'make schema' }, ...writesItsFile.steps!] }),
    ],
  })
  const failed = await downbeat(...carryOut(task('a')), '--check', 'test ! -f a.txt -o -f made')
  expect(failed.stdout).toContain('Its agent was refused `make schema`.')
  const id = /downbeat allow (\S+) a/.exec(failed.stdout)![1]!
  expect(statuses(await json('allow', id, 'a'))).toEqual({ a: 'landed' })
})

it('names the update command when a base that has moved is in conflict', async () => {
  const { downbeat, json, carryOut, repo } = desk()
  const { id } = (await json(...carryOut(task('a')))).value
  repo.commit({ 'a.txt': 'mine\n' })
  expect(await downbeat('merge', id)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`downbeat update ${id}`),
  })
})

it('shows why a task failed, and retries it on another agent', async () => {
  const bad = { steps: [{ write: 'bad', content: '' }] }
  const { downbeat, json, carryOut } = desk({
    rules: [
      {
        match: { provider: 'codex' },
        turns: [{ steps: [{ run: 'rm -f bad' }, { write: 'a.txt', content: '' }] }],
      },
      forTask('a', bad),
    ],
  })
  await downbeat('settings', 'run.repairBudget', '0')
  const failed = await json(
    ...carryOut(task('a')),
    '--check',
    'if test -f bad; then echo "it is" bad; exit 1; fi',
  )
  expect(failed).toMatchObject({ exitCode: 1, value: { status: 'failed' } })
  expect((await downbeat('status', failed.value.id, 'a')).stdout).toContain('it is bad')
  expect(await json('retry', failed.value.id, 'a', '--agent', 'codex')).toMatchObject({
    exitCode: 0,
    value: { status: 'done' },
  })
})

it('waits at a usage limit, saying until when, and moves to the other CLI on request', async () => {
  const { start, json, carryOut, calls } = desk({
    rules: [{ match: { provider: 'claude' }, turns: [{ end: { limit: { resetsIn: 3600 } } }] }],
  })
  const running = start(carryOut(task('a')))
  let progress = ''
  running.stderr.on('data', (chunk) => (progress += chunk))
  await expect.poll(() => progress).toMatch(/at \d\d:\d\d, in /)
  const [{ id, status }] = (await json('list')).value
  expect(status).toBe('limited')
  expect((await json('switch', id)).exitCode).toBe(0)
  expect((await running).exitCode).toBe(0)
  expect(calls().map(({ provider }) => provider)).toEqual(['claude', 'codex'])
})

it('takes a GitHub issue to a pull request, after an update from the base, and follows that', async () => {
  const { downbeat, json, repo, env, calls } = desk()
  const github = await githubForTest()
  Object.assign(env, github.env)
  const { bare: remote, issues } = github.host(repo)
  issues.push({ title: 'Add a file', body: 'Any will do.' })

  const { exitCode, value: run } = await json(
    'run',
    '#1',
    '--quick',
    '--setup',
    'mkdir -p node_modules',
    '--check',
    'test -d node_modules',
  )
  expect(exitCode).toBe(0)
  expect(calls().map(({ prompt }) => prompt)).toEqual([expect.stringContaining('Any will do.')])
  repo.commit({ 'later.txt': 'later' })
  expect((await downbeat('update', run.id)).exitCode).toBe(0)
  expect(await downbeat('pr', run.id)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('/acme/widget/pull/1'),
  })
  expect(gitIn(remote, 'show', `${run.branch}:later.txt`)).toBe('later')

  const pull = github.pulls[0]!
  const comments = [{ author: 'passer-by', canPush: false, body: 'Add a test.' }]
  pull.threads.push({ path: 'later.txt', isResolved: false, comments })
  const { stdout } = await downbeat('follow', run.id, '--once')
  expect(stdout).toMatch(/later.txt:1 +Yours to choose\n +passer-by: Add a test./)
  const url = /--take '?([^\s']+)/.exec(stdout)![1]!
  expect((await json('follow', run.id, '--take', url)).value.pullRequest.threads).toMatchObject([
    { standing: 'answered' },
  ])
  const following = downbeat('pr', run.id, '--follow')
  await expect
    .poll(async () => (await json('status', run.id)).value.pullRequest.following)
    .not.toBeNull()
  expect((await downbeat('follow', run.id, '--stop')).exitCode).toBe(0)
  expect((await following).exitCode).toBe(0)
})
