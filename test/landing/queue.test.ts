import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { createRepository, temporaryFolder, writeFiles } from '../support/repository.ts'

/** Two tasks that start from one commit. The second ends only after the first has landed. */
async function overtake(
  world: Awaited<ReturnType<typeof setUpApp>>,
  late: ReturnType<typeof gate>,
  checks: string[] = [],
) {
  const run = await world.start(planOf('first', 'late'), { checks, settings: { repairBudget: 1 } })
  await run.untilTask('first', 'landed')
  late.open()
  return run
}

it('has the agent resolve a conflict that git has marked, and lands no marker', async () => {
  const late = gate()
  const world = await setUpApp({
    repo: createRepository({ 'list.txt': 'top\n\n\n\nmiddle\n' }),
    rules: [
      forTask('first', [write('list.txt', 'TOP\n\n\n\nfirst\n')]),
      forTask(
        'late',
        [late.step, write('list.txt', 'top\n\n\n\nlate\n')],
        [write('late.txt')],
        [{ run: "grep -Ev '^([<|=>]{7}|middle)' list.txt > merged && mv merged list.txt" }],
      ),
    ],
  })
  const run = await overtake(world, late)

  const { status, tasks } = await run.settled()
  expect([status, tasks[1]?.conflicts, tasks[1]?.attempt]).toEqual(['done', 1, 1])
  expect(await run.show('list.txt')).toBe('TOP\n\n\n\nlate\nfirst')
  expect(world.calls('late').map(({ prompt }) => prompt)).toMatchObject([
    expect.anything(),
    expect.stringContaining('It conflicts with work that landed first, in list.txt.'),
    expect.stringContaining('Conflict markers are left in list.txt.'),
  ])
})

it('gives up on a task that fails on top of others, once a repair has changed nothing', async () => {
  const late = gate()
  const world = await setUpApp({ rules: [forTask('late', [late.step, write('late.txt')], [])] })
  const settings = { waveRetryLimit: 0 }
  const run = await world.start(planOf('first', 'late'), {
    checks: ['test ! -e late.txt'],
    settings,
  })
  await run.untilTask('first', 'landed')
  late.open()
  expect((await run.settled()).tasks[1]?.why).toContain(
    'again, on files that had not changed. 1 repair',
  )
  expect(world.calls('late')).toHaveLength(2)
})

it('regenerates a conflicted lockfile by command, with no agent call', async () => {
  const late = gate()
  const tools = temporaryFolder()
  writeFiles(tools, { cargo: '#!/bin/sh\nls *.dep > Cargo.lock\n' })
  chmodSync(join(tools, 'cargo'), 0o755)
  const adds = [write('app/{{task}}.dep'), write('app/Cargo.lock', '{{task}}.dep\n')]
  const world = await setUpApp({
    tools,
    repo: createRepository({ 'app/Cargo.lock': '' }),
    rules: [forTask('first', adds), forTask('late', [late.step, ...adds])],
  })
  const run = await overtake(world, late)

  expect((await run.settled()).status).toBe('done')
  expect(await run.show('app/Cargo.lock')).toBe('first.dep\nlate.dep')
  expect(world.calls('late')).toHaveLength(1)
})

it('splits a batch that fails, repairs the task that fails with the others, and moves only to trees that passed', async () => {
  const [others, landing] = [gate(), gate()]
  const passed = join(temporaryFolder(), 'trees')
  const world = await setUpApp({
    rules: [
      forTask('first', [write('first.txt')]),
      forTask('*', [others.step, write('{{task}}.txt')], [{ run: 'mv {{task}}.txt mended.txt' }]),
    ],
  })

  const run = await world.start(planOf('first', 'x', 'y'), {
    commands: {
      checks: [
        `test ! -e first.txt || { ${landing.shell}; }; ! ls x.txt y.txt >/dev/null && git rev-parse 'HEAD^{tree}' >> '${passed}'`,
      ],
    },
    settings: { repairBudget: 0 },
  })
  await landing.reached()
  others.open()
  await run.until(({ tasks }) => tasks.every(({ status }) => status === 'landing'))
  landing.open()

  const { status, branch, tasks } = await run.settled()
  expect([status, ...tasks.map(({ attempt }) => attempt)]).toEqual(['done', 1, 1, 1])
  expect(await run.history()).toContain('on 2 tasks together. They are checked in halves')
  expect(world.calls().at(-1)?.prompt).toContain('failed together with work that landed first.')
  const visited = world.repo.git('log', '--walk-reflogs', '--format=%T', branch).split('\n')
  expect(visited).toHaveLength(4)
  expect(readFileSync(passed, 'utf8').split('\n')).toEqual(expect.arrayContaining(visited))
})

it('checks a batch once, and keeps an edit that came too late to land', async () => {
  const [others, landing] = [gate(), gate()]
  const world = await setUpApp({
    rules: [
      forTask('first', [write('first.txt')]),
      forTask('*', [others.step, write('{{task}}.txt')]),
    ],
  })
  const check = `test ! -e first.txt || { ${landing.shell}; }`

  const run = await world.start(planOf('first', 'x', 'y'), {
    commands: { checks: [check] },
  })
  await landing.reached()
  others.open()
  await run.until(({ tasks }) => tasks.every(({ status }) => status === 'landing'))
  writeFiles(await run.worktree('x'), { 'x.txt': 'an afterthought\n' })
  landing.open()

  expect((await run.settled()).status).toBe('done')
  const fullChecks = async (id: string) =>
    (await world.app.call('task.get', run.at(id))).checks.filter(({ command }) => command === check)
  expect(await run.history()).toContain('Its checks are left to the merge queue.')
  const { pipeline } = await world.app.call('task.get', run.at('x'))
  expect(pipeline?.states.find(({ name }) => name === 'checks')).toMatchObject({ off: true })
  expect(await fullChecks('x')).toHaveLength(1)
  expect(await fullChecks('y')).toEqual(await fullChecks('x'))

  const ref = `refs/downbeat/${run.runId}/2-late`
  expect(await run.show('x.txt')).toBe('x.txt')
  expect(world.repo.git('show', `${ref}:x.txt`)).toBe('an afterthought')
  expect(await run.history()).toContain(`They are kept at ${ref}.`)
})

/** Three tasks that end when the test says, and a check that logs what it sees and waits on the first. */
async function train(more = '') {
  const [second, third, landing] = [gate(), gate(), gate()]
  const log = join(temporaryFolder(), 'runs')
  const world = await setUpApp({
    rules: [
      forTask('a', [write('a.txt')], [{ run: 'mv a.txt mended.txt' }]),
      forTask('b', [second.step, write('b.txt')]),
      forTask('c', [third.step, write('c.txt')]),
    ],
  })
  const check = `ls ?.txt || exit 0; echo ?.txt >> '${log}'; test ! -e a.txt || { ${landing.shell}; ${more || true}; }`
  const start = async () => {
    const run = await world.start(planOf('a', 'b', 'c'), { checks: [check] })
    await landing.reached()
    return run
  }
  const runs = () => readFileSync(log, 'utf8').replaceAll('.txt', '').trim().split('\n')
  return { world, start, second, third, landing, runs }
}

it('checks the next batch on top of the one in flight, and picks both up after a restart', async () => {
  const { world, start, second, third, landing, runs } = await train()
  await world.app.call('settings.update', { patch: { maxChecks: 2 } })
  const run = await start()
  second.open()
  await expect.poll(runs).toEqual(['a', 'a b'])
  third.open()
  await run.untilTask('c', 'landing')
  await world.restart()
  landing.open()
  expect((await run.settled()).status).toBe('done')
  expect(runs()).toEqual(['a', 'a b', 'a b c'])
})

it('takes the verdict of a check that ended while the app was closed, and drops what was built on a failure', async () => {
  const { world, start, second, third, landing, runs } = await train('false')
  await world.app.call('settings.update', { patch: { maxChecks: 2 } })
  const run = await start()
  second.open()
  await expect.poll(runs).toEqual(['a', 'a b'])
  await world.app.close()
  landing.open()
  await world.restart()
  await run.untilTask('a', 'landed')
  third.open()
  expect((await run.settled()).status).toBe('done')
  // Then each is checked by itself, side by side.
  expect(runs().slice(2, 4).sort()).toEqual(['a', 'b'])
  expect(['a', 'b'].map((id) => world.calls(id).length)).toEqual([2, 1])
})

it("never moves the run's branch under a checkout, and builds on a commit that was made there", async () => {
  const working = gate()
  const world = await setUpApp({ rules: [forTask('a', [working.step, write('a.txt')])] })
  const run = await world.start(planOf('a'))
  const { branch } = await run.untilTask('a', 'running')
  world.repo.git('checkout', '--quiet', branch)
  const byHand = world.repo.commit({ 'by-hand.txt': 'mine\n' })
  working.open()

  const paused = await run.settled()
  expect(paused).toMatchObject({ status: 'paused', head: byHand })
  expect(paused.notices[0]?.title).toBe(`${branch} is checked out in ${world.repo.root}.`)
  expect(world.repo.git('status', '--porcelain')).toBe('')

  world.repo.git('checkout', '--quiet', 'main')
  await run.do('run.resume')
  expect(statuses(await run.settled())).toEqual({ a: 'landed' })
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'by-hand.txt'])
})
