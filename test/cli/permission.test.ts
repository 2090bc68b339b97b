import { expect, it } from 'vitest'
import { desk, forTask, task } from './desk.ts'

it('parks a request that nobody answers, gives its slot to another task, and exits with 3', async () => {
  const script = { asks: 'touch once.txt\ntouch twice.txt' }
  const { downbeat, json, carryOut, calls, env } = desk({
    rules: [
      forTask(
        'asks',
        { steps: [script] },
        { steps: [script, { asks: 'touch no' }, { asks: 'touch yes' }] },
      ),
    ],
  })
  env.DOWNBEAT_ASK_SECONDS = '0'
  const parked = await downbeat(...carryOut(task('asks'), task('other')), '--agents', '1')
  expect(parked.exitCode).toBe(3)
  expect(parked.stdout).toMatch(/other .*landed/)
  expect(parked.stdout).toContain('touch twice.txt')
  const id = /downbeat allow (\S+) asks --once/.exec(parked.stdout)![1]!
  expect(await downbeat('allow', id, 'asks', 'touch', '--once')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Name no prefix.'),
  })

  env.DOWNBEAT_ASK_SECONDS = '600'
  const resumed = downbeat('allow', id, 'asks', '--once')
  const asked = (target: string) =>
    expect
      .poll(async () => (await json('status', id)).value.tasks[0].hold?.request, { interval: 1000 })
      .toMatchObject({ action: 'run', target, until: expect.any(Number) })
  await asked('touch no')
  await downbeat('deny', id, 'asks', '--no-wait')
  await asked('touch yes')
  await downbeat('allow', id, 'asks', '--no-wait')

  expect(await resumed).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`downbeat deny ${id} asks`),
  })
  const [first, second, ...more] = calls().filter((call) => call.task === 'asks')
  expect([second?.session, more]).toEqual([first?.session, []])
  expect(second?.prompt).toContain(`You may now run this:\n\n${script.asks}`)
  expect((await downbeat('diff', id)).stdout.match(/(?<=^diff --git a\/)\S+/gm)).toEqual([
    'once.txt',
    'other.txt',
    'twice.txt',
    'yes',
  ])
})
