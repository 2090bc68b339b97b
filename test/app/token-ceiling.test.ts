import { expect, it } from 'vitest'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { judged, reviewsOf } from '../support/review.ts'

it('pauses before a review, ends without a closing report, and counts each role', async () => {
  const spends = (output: number) => ({ tokens: { input: 0, output } })
  const world = await setUpApp({
    rules: [
      {
        match: { heading: '# Plan the work' },
        turns: [
          { ...spends(100), end: { answer: planOf({ id: 'a', acceptance: ['It is there.'] }) } },
        ],
      },
      reviewsOf('a', { ...spends(3), ...judged(['met']) }),
      forTask('a', { ...spends(20), steps: [write('a.txt')] }),
    ],
  })
  const run = await world.start(undefined, {
    settings: {
      verify: 'review',
      requireReview: false,
      maxRefinementIterations: 0,
      maxTokens: 110,
    },
  })
  expect(await run.settled()).toMatchObject({
    status: 'paused',
    atCeiling: true,
    tokensByRole: { plan: 100, implement: 20, review: 0 },
  })
  await expect(run.do('run.resume')).rejects.toThrow('Raise it to go on.')
  await run.do('run.configure', { settings: { maxTokens: 121 } })
  await run.do('run.resume')
  expect(await run.settled()).toMatchObject({
    status: 'done',
    report: { state: 'failed', message: expect.stringContaining('its ceiling is 121') },
    tasks: [{ tokensByRole: { plan: 0, implement: 20, review: 3 } }],
  })
  expect(await run.deliver('merge')).toMatchObject({ state: 'delivered' })
})
