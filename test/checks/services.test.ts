import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository, temporaryFolder } from '../support/repository.ts'

it('gives each worktree its ports and variables, runs the checks that a change concerns, and tears down', async () => {
  const log = join(temporaryFolder(), 'log')
  const say = (what: string) => `echo ${what} $DOWNBEAT_PORT $API $OPENAI_BASE_URL >> '${log}'`
  const settings = {
    setup: [say('up')],
    teardown: [`${say('down')}; false`],
    env: { API: '${DOWNBEAT_PORT+1}', OPENAI_BASE_URL: 'mock' },
    checks: ['api', 'web'].map((name) => ({ run: say(name), paths: [name] })),
  }
  const repo = createRepository({
    'downbeat.json': JSON.stringify(settings),
    'api/downbeat.json': '{}',
  })
  const world = await setUpApp({
    repo,
    rules: [forTask('a', [write('api/a.txt'), { run: say('agent') }])],
  })
  const run = await world.start(planOf('a'), {
    repo: join(repo.root, 'api'),
    commands: { checks: settings.checks.map(({ run }) => run) },
  })

  const { status, preflight } = await run.settled()
  expect(status).toBe('done')
  expect(preflight).toContainEqual({
    level: 'warning',
    text: expect.stringContaining('api/downbeat.json is ignored'),
  })
  const lines = readFileSync(log, 'utf8').trim().split('\n')
  const [checks = 0, agent = 0] = new Set(lines.map((line) => Number(line.split(' ')[1])))
  expect(Math.abs(checks - agent)).toBeGreaterThanOrEqual(10)
  const at = (port: number, ...names: string[]) =>
    names.map((name) => `${name} ${port} ${port + 1} mock`)
  expect(lines).toEqual([
    ...at(checks, 'up', 'api', 'web'),
    ...at(agent, 'up'),
    `agent ${agent} ${agent + 1}`,
    ...at(checks, 'api', 'down'),
    ...at(agent, 'down'),
  ])
  expect(await run.history()).toContain('failed while tearing down slot 1')
  expect(world.worktrees()).toEqual([])
})
