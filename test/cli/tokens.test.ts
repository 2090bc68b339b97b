import { expect, it } from 'vitest'
import { desk, forTask, task, writesItsFile } from './desk.ts'

it('pauses at the ceiling until it is raised, and shows tokens and windows', async () => {
  const quota = { fiveHour: 0.65, weekly: 0.2 }
  const { downbeat, json, carryOut, calls } = desk({
    accounts: { codex: { quota: { fiveHour: 0.1, weekly: 0.03 } } },
    rules: [forTask('*', { ...writesItsFile, quota, tokens: { input: 900, output: 100 } })],
  })
  const tasks = [task('a'), task('b', { dependsOn: ['a'] })]
  const paused = await downbeat(...carryOut(...tasks), '--no-checks', '--max-tokens', '1k')
  expect(paused.stdout).toContain('The run has used 1,000 tokens, and its ceiling is 1,000.')
  expect(paused.stdout).toMatch(/a +1,000 \(implement 1,000\)/)
  const window = /Claude's 5-hour +65% used, resets .* read \d+ s ago/
  expect(paused.stdout).toMatch(window)
  const [, id = ''] = /downbeat resume (\S+) --max-tokens N/.exec(paused.stdout) ?? []

  expect((await json('resume', id)).value.status).toBe('paused')
  expect(calls()).toHaveLength(1)
  expect((await downbeat('undo', id, 'a', '--dry-run')).stdout).toContain('ceiling is raised')

  // The last call passes the new ceiling too, but nothing more is needed, so the run ends.
  expect((await json('resume', id, '--max-tokens', '1,500')).value).toMatchObject({
    status: 'done',
    tokens: 2000,
    maxTokens: 1500,
    tokensByRole: { plan: 0, implement: 2000, review: 0 },
    tasks: [{ tokens: 1000 }, { tokens: 1000, tokensByRole: { implement: 1000 } }],
    quota: [
      { provider: 'claude', name: '5-hour', usedPercent: 65, readAt: expect.any(Number) },
      { provider: 'claude', name: 'weekly', usedPercent: 20 },
    ],
  })
  const [list, doctor] = await Promise.all([downbeat('list'), downbeat('doctor')])
  expect(list.stdout).toMatch(window)
  expect(doctor.stdout).toContain("Claude's 5-hour window: 65% used")
  expect(doctor.stdout).toContain("Codex's weekly window: 3% used")
})
