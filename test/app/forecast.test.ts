import { expect, it } from 'vitest'
import { planOf, setUpApp } from '../support/app.ts'

it('forecasts nothing without history, and then a range at the pace of the finished tasks', async () => {
  const world = await setUpApp()
  const first = await world.start(planOf('a', 'b', 'c'), { settings: { requireReview: true } })
  await first.settled()
  expect((await first.do('run.plan')).pace).toBeNull()
  await first.answer({ action: 'approve' })
  expect(await first.settled()).toMatchObject({ status: 'done', predictedMs: null })

  const second = await world.start(planOf('d', 'e:d'))
  const { predictedMs } = await second.settled()
  const { pace } = await second.do('run.plan')
  expect(pace.tasks).toBe(5)
  for (const { low, high } of [pace, predictedMs]) {
    expect(low).toBeGreaterThan(0)
    expect(high).toBeGreaterThanOrEqual(low)
  }
})
