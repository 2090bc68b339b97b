import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { openApp } from '../../src/main/app/open-app.ts'
import { forTask, planOf, setUpApp } from '../support/app.ts'
import { writeFiles } from '../support/repository.ts'

it('finds runs by their words, archives them, and deletes one even after its repository has gone', async () => {
  const { app, ...world } = await setUpApp()
  const inReview = async (spec: string) => {
    const run = await world.start(planOf('a'), {
      spec,
      checks: ['true'],
      settings: { requireReview: true },
    })
    await run.settled()
    return run
  }
  const cafe = await inReview('Add 100% more CAFE\u0301 tables')
  const other = await inReview('Add chairs')

  expect(await app.call('run.search', { query: 'tables café' })).toEqual([cafe.runId])
  expect(await app.call('run.search', { query: '%' })).toEqual([cafe.runId])
  expect(await app.call('run.search', { query: 'PRØJECT' })).toEqual([cafe.runId, other.runId])
  expect(await app.call('run.find', { prefix: other.runId.slice(0, 8) })).toEqual({
    runId: other.runId,
  })

  await cafe.do('run.archive', { archived: true })
  expect(await cafe.get()).toMatchObject({ archived: true, status: 'review', settled: true })

  rmSync(world.repo.root, { recursive: true })
  await cafe.do('run.delete')
  expect((await app.call('overview', {})).runs.map(({ id }) => id)).toEqual([other.runId])
  await expect(cafe.get()).rejects.toThrow('There is no run')
  expect(readdirSync(join(world.home, 'worktrees'))).toEqual([])
})

it('says what goes with a deleted run, and deletes only that', async () => {
  const { repo, home, ...world } = await setUpApp({ rules: [forTask('b', [])] })
  const stranger = join(home, 'worktrees', '1')
  writeFiles(stranger, { 'mine.txt': 'not made by Downbeat\n' })
  const run = await world.start(planOf('a', 'b'))
  const { branch, head } = await run.settled()

  const { removes, keeps } = await run.do('run.deletion')
  expect(removes).toContain('The work that has not landed, of “Task b”.')
  expect(keeps[0]).toContain(branch)

  await run.do('run.delete')
  expect(repo.git('for-each-ref', '--format=%(refname:short)').split('\n')).toEqual([
    branch,
    'main',
  ])
  expect(repo.git('rev-parse', branch)).toBe(head)
  expect(world.worktrees()).toEqual([])
  expect(existsSync(join(home, 'runs', run.runId))).toBe(false)
  expect(readdirSync(stranger)).toEqual(['mine.txt'])
})

it('stamps its rows by the clock that it is given', async () => {
  const world = await setUpApp()
  await world.app.close()
  world.app = await openApp({
    home: world.home,
    env: world.env,
    surface: 'console',
    now: () => 1000,
  })
  onTestFinished(() => world.app.close({ agents: 'stop' }))
  const run = await world.start(planOf('a'), { settings: { requireReview: true } })

  expect((await run.settled()).createdAt).toBe(1000)
  expect(new Set((await run.do('run.history')).map(({ at }) => at))).toEqual(new Set([1000]))
})
