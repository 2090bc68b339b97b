import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { openDemo } from '../../src/main/app/demo.ts'
import { gitIn, temporaryFolder } from '../support/repository.ts'

it('goes from a weak plan, through review, a repair and a limit, to a branch that passes its tests', async () => {
  const env = { PATH: process.env.PATH, HOME: temporaryFolder(), DOWNBEAT_DEMO_PACE: '0' }
  const demo = await openDemo({ env, surface: 'command line' })
  onTestFinished(() => demo.close())
  const { app, runId } = demo

  const review = await app.follow(runId)
  expect(review.status).toBe('review')
  const { versions } = await app.call('run.plan', { runId })
  expect(versions.map(({ score, discarded }) => [score, discarded !== null])).toEqual([
    [47, false],
    [25, true],
    [75, false],
  ])

  await app.call('run.review', {
    runId,
    reviewId: review.reviewId ?? '',
    answer: { action: 'approve' },
  })
  const run = await app.follow(runId)
  expect(run).toMatchObject({ status: 'done', notices: [{ id: 'report' }] })
  expect(Math.max(...run.tasks.map(({ wave }) => wave))).toBeGreaterThanOrEqual(2)
  const kinds = run.tasks.flatMap(({ spans }) => spans.map(({ kind }) => kind))
  expect(kinds).toEqual(expect.arrayContaining(['failed-check', 'repair', 'limit']))

  gitIn(run.repo, 'checkout', '--quiet', run.branch)
  const output = execFileSync(process.execPath, ['--test', '--test-reporter=tap'], {
    cwd: run.repo,
    encoding: 'utf8',
  })
  // The sample starts with 4 tests, and its tasks add 16.
  expect(output).toMatch(/^# pass 20\n# fail 0$/m)

  await demo.close()
  expect(existsSync(run.repo)).toBe(false)
})
