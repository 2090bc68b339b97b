import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository, temporaryFolder } from '../support/repository.ts'

const lines = (file: string) => readFileSync(file, 'utf8').trim().split('\n')

it('leaves checks that fail or die on the base commit to the conductor, for this run alone', async () => {
  const world = await setUpApp()
  const checks = ['echo broken; false', 'kill -9 $PPID', 'cat && test "$CI" = 1']
  const run = await world.start(planOf('a'), { checks })

  const { status, notices } = await run.settled()
  expect(status).toBe('needs-human')
  expect(notices[0]?.title).toBe(
    '`echo broken; false` failed and `kill -9 $PPID` failed on main, before any change.',
  )
  expect(await world.app.call('check.output', { checkId: notices[0]?.checkId ?? '' })).toBe(
    'broken\n',
  )
  expect(world.calls()).toEqual([])

  await run.do('run.dropFailingChecks')
  expect(await run.settled()).toMatchObject({ status: 'done', commands: { checks: [checks[2]] } })

  const again = await run.do('run.again', { version: 1 })
  expect((await world.app.call('run.get', again)).commands.checks).toEqual(checks)
})

it('ends a check that hangs', async () => {
  const world = await setUpApp()
  const hangs = await world.start(planOf('a'), {
    checks: ['sleep 600'],
    settings: { checkTimeoutMinutes: 0.002 },
  })
  expect((await hangs.settled()).notices[0]?.title).toContain('`sleep 600` timed out')
})

it('records a check that passes the second time as flaky, and runs no tree twice', async () => {
  const seen = join(temporaryFolder(), 'seen')
  const world = await setUpApp()
  const checks = [`test ! -e a.txt || test -e '${seen}' || { touch '${seen}'; false; }`]
  const run = await world.start(planOf('a'), { checks })

  expect((await run.settled()).status).toBe('done')
  const detail = await world.app.call('task.get', run.at('a'))
  expect(detail.checks.map(({ stage, result }) => `${stage} ${result}`)).toEqual([
    'task flaky',
    'task passed',
  ])
  expect(detail.calls).toHaveLength(1)

  const next = await world.start(planOf('a'), { checks, settings: { requireReview: true } })
  expect((await next.settled()).baseline).toEqual({ state: 'passed', checks: [] })
})

it("pauses, and blames no task, when the run's own head fails too", async () => {
  const outage = join(temporaryFolder(), 'database is down')
  const world = await setUpApp({
    rules: [forTask('a', [write('a.txt'), { run: `touch '${outage}'` }])],
  })
  const run = await world.start(planOf('a'), { checks: [`test ! -e '${outage}'`] })

  const paused = await run.settled()
  expect(paused).toMatchObject({ status: 'paused', head: paused.base.commit })
  expect(paused.notices[0]?.detail).toContain('No task is to blame')

  rmSync(outage)
  await run.do('run.resume')
  expect((await run.settled()).status).toBe('done')
  expect(world.calls()).toHaveLength(1)
})

it('sets the checks’ worktree and an agent’s up once, again when a manifest changes, with its ignored files and its slot', async () => {
  const log = join(temporaryFolder(), 'log')
  const repo = createRepository({
    '.gitignore': '.env*\ndeps\n',
    '.worktreeinclude': '.env.local\n',
    Gemfile: 'one\n',
  })
  repo.write({ '.env': 'a\n', '.env.local': 'b\n', '.env.production': 'c\n' })
  const world = await setUpApp({ repo, rules: [forTask('b', [write('Gemfile', 'two\n')])] })
  const run = await world.start(planOf('a', 'b:a'), {
    commands: {
      copy: ['.env'],
      setup: [`cp Gemfile deps && echo $DOWNBEAT_SLOT $(cat deps) .env* >> '${log}'`],
      checks: ['cmp Gem* deps'],
    },
  })

  expect((await run.settled()).status).toBe('done')
  expect(lines(log)).toEqual([
    '1 one .env .env.local',
    '2 one .env .env.local',
    '1 two .env .env.local',
  ])
  expect(world.calls()).toMatchObject(
    Array(2).fill({ slot: '2', cwd: join(world.home, 'worktrees', '2') }),
  )
})
