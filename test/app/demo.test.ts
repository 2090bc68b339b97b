import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { openDemo } from '../../src/main/app/demo.ts'
import { gitIn, temporaryFolder } from '../support/repository.ts'

it('goes from a weak plan, through review, a half-done task and a limit, to a branch that passes its tests', async () => {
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
  expect(kinds).toEqual(expect.arrayContaining(['failed-check', 'repair', 'review', 'limit']))

  // Another task's limit may interrupt any of them.
  const calls = (await app.call('task.get', { runId, taskId: 'parser' })).calls.filter(
    ({ verdict }) => verdict !== 'limited',
  )
  expect(calls.map(({ label }) => label)).toEqual(['Implement', 'Review', 'Repair 1', 'Review'])
  expect(await app.call('call.prompt', { callId: calls[2].id })).toContain(
    'Not met: A broken line is named by its number.',
  )
  for (const { id, evidence } of run.tasks) {
    expect(evidence.tests, id).toBe(id === 'guide' ? 'unproven' : 'proven')
    expect(new Set(evidence.criteria.map(({ verdict }) => verdict)), id).toEqual(new Set(['met']))
  }
  expect(run.report).toMatchObject({ state: 'ready' })

  gitIn(run.repo, 'checkout', '--quiet', run.branch)
  const output = execFileSync(process.execPath, ['--test', '--test-reporter=tap'], {
    cwd: run.repo,
    encoding: 'utf8',
  })
  // The sample starts with 4 tests, and its tasks add 16.
  expect(output).toMatch(/^# pass 20\n# fail 0$/m)

  await demo.close()
  expect(existsSync(run.repo)).toBe(false)
}, 300_000)
