import { expect, it } from 'vitest'
import { quotaHistory } from '../support/quota-history.ts'
import { desk, task } from './desk.ts'

it('learns from finished tasks, offers a split, and keeps the forecast beside the outcome', async () => {
  const history = quotaHistory()
  const { downbeat, json, spec, file } = desk({ rules: history.rules })
  const review = (tasks: object[]) => [
    'run',
    spec,
    '--no-checks',
    '--plan',
    file('plan.json', { tasks }),
  ]

  const first = (await downbeat(...review(history.tasks))).stdout
  expect(first).toContain('Too little history to tell whether the quota will last.')
  const [, earlier = ''] = /downbeat approve (\S+)/.exec(first) ?? []
  expect((await json('approve', earlier)).value).toMatchObject({ status: 'done', spending: null })

  // Four units are 40% of Claude's window, or 8% of Codex's.
  const { stdout } = await downbeat(...review([task('big', { size: 'L' })]))
  const [, low, high] =
    /About (\d+)–(\d+)% of Claude's 5-hour window; 10% is left; expect one wait until [\d: -]+; done by about /.exec(
      stdout,
    ) ?? []
  expect(Math.sqrt(Number(low) * Number(high))).toBeCloseTo(40, -0.5)
  const [, id = ''] =
    /With 1 task on Codex \(big\): expect no wait.*downbeat split (\S+)/.exec(stdout) ?? []

  const { forecast } = (await json('split', id)).value
  expect(forecast).toMatchObject({
    prediction: { waits: [], windows: [{ provider: 'codex', name: '5-hour', left: 90 }] },
    split: null,
  })
  const done = (await downbeat('approve', id)).stdout
  expect(done).toMatch(/Tokens for tasks +10,000 +predicted 29,000–57,000/)
  expect(done).toMatch(/Codex's 5-hour window .* predicted 6–11%/)
})
