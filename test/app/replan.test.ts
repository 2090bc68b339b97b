import { expect, it } from 'vitest'
import { showNextSteps } from '../../src/main/cli/show/next-steps.ts'
import { forTask, gate, planner, planOf, setUpApp, statuses, write } from '../support/app.ts'

const replans = planner('Plan the work', planOf('c'))

it('goes on as it was when a re-plan is rejected: paused, and then in the same session', async () => {
  const world = await setUpApp({
    rules: [replans, forTask('b', [write('half.txt'), gate().step], [write('b.txt')])],
  })
  const run = await world.start(planOf('a', 'b:a'))
  await run.untilWritten('b', 'half.txt')
  await run.do('run.pause')

  await run.do('run.replan')
  await run.answer({ action: 'reject' })
  expect(await run.settled()).toMatchObject({ status: 'paused', reviewId: null })
  expect(await run.do('run.plan')).toMatchObject({ current: 1, approved: 1 })

  await run.do('run.resume')
  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'b.txt', 'half.txt'])
  expect(world.calls('a')).toHaveLength(1)
  const [first, ...later] = world.calls('b')
  expect(later).toMatchObject([{ resumed: true, session: first?.session }])
})

it('is done again after a rejected re-plan, whose version starts a run from the landed work', async () => {
  const world = await setUpApp({ rules: [replans] })
  const run = await world.start(planOf('a'))
  const { endedAt } = await run.settled()
  await run.do('run.replan')
  expect(await run.settled()).toMatchObject({ status: 'review', endedAt: null })
  await run.answer({ action: 'reject' })
  const done = await run.settled()
  expect(done.endedAt).toBe(endedAt)
  expect([done.status, statuses(done)]).toEqual(['done', { a: 'landed' }])

  const again = world.handleOn((await run.do('run.again', { version: 2 })).runId)
  await again.answer({ action: 'approve' })
  expect((await again.settled()).base).toEqual(done.base)
  expect(await again.files()).toEqual(['README.md', 'a.txt', 'c.txt'])

  await again.deliver('merge')
  expect(world.repo.git('ls-files').split('\n')).toEqual(['README.md', 'a.txt', 'c.txt'])

  await run.do('run.replan')
  await run.answer({ action: 'approve' })
  expect((await run.settled()).endedAt).toBeGreaterThan(endedAt!)
})

it('has a way back while the planner works, and after it has failed', async () => {
  const planning = { match: { heading: '# Plan the work' } }
  const world = await setUpApp({
    rules: [
      { ...planning, turns: [{ steps: [gate().step] }, { end: { fail: 'No idea.' } }] },
      forTask('a', [], [write('a.txt')]),
    ],
  })
  const run = await world.start(planOf('a'))
  await run.settled()
  await expect(run.do('run.keepPlan')).rejects.toThrow('The run is not being planned again.')

  await run.do('run.replan')
  await expect.poll(() => world.calls()).toHaveLength(2)
  await run.do('run.keepPlan')
  expect(await run.settled()).toMatchObject({ status: 'needs-human', agentsBusy: 0 })

  await run.do('run.replan')
  const failed = await run.settled()
  expect(failed.notices[0]?.actions.map(({ kind }) => kind)).toContain('keep-plan')
  expect(JSON.stringify(showNextSteps(failed))).toContain(`downbeat reject ${run.runId}`)
  await run.do('run.keepPlan')
  expect(statuses(await run.settled())).toEqual({ a: 'held' })

  await world.app.call('task.note', { ...run.at('a'), text: 'Write it.' })
  expect((await run.settled()).status).toBe('done')

  const delivery = await run.deliver('merge')
  await run.do('run.replan')
  expect(await run.settled()).toMatchObject({
    status: 'failed',
    headline: 'No plan could be made',
    digest: { need: expect.anything() },
  })
  await run.do('run.keepPlan')
  expect(await run.settled()).toMatchObject({ status: 'done', headline: 'Merged', delivery })
})
