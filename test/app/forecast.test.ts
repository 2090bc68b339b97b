import { expect, it } from 'vitest'
import { planOf, setUpApp } from '../support/app.ts'

const UNITS = { S: 1, M: 2, L: 4 }
const sized = (id: string, size: keyof typeof UNITS) => ({ id, size })

it('forecasts nothing without history, and then a range at the pace of the finished tasks', async () => {
  const world = await setUpApp()
  const first = await world.start(
    planOf(sized('a', 'S'), sized('b', 'M'), sized('c', 'M'), sized('d', 'L'), sized('e', 'L')),
    { checks: ['git --version'], settings: { requireReview: true } },
  )
  await first.settled()
  expect((await first.do('run.plan')).pace).toBeNull()
  await first.answer({ action: 'approve' })
  const { status, predictedMs, tasks } = await first.settled()
  expect({ status, predictedMs }).toEqual({ status: 'done', predictedMs: null })

  // Of five paces, the quartiles are the middle three. The waits between spans do not count.
  const [, low, mid, high] = tasks
    .map(
      ({ size, spans }) => spans.reduce((ms, span) => ms + span.end! - span.start, 0) / UNITS[size],
    )
    .sort((a, b) => a - b)
  expect(low).toBeGreaterThan(0)
  expect((await first.do('run.plan')).pace).toEqual({ low, mid, high, tasks: 5 })

  // g waits for f while h runs beside them, so 7 units of work take 5.
  const second = await world.start(planOf(sized('f', 'L'), sized('g:f', 'S'), sized('h', 'M')))
  expect((await second.settled()).predictedMs).toEqual({ low: 5 * low, high: 5 * high })
  expect((await second.do('run.plan')).pace.tasks).toBe(8)
})
