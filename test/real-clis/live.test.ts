import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import type { Rule } from '../../src/main/scripted/scenario.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { startRealClis } from '../support/real-clis.ts'
import { createRepository, temporaryFolder } from '../support/repository.ts'

/** Each run of it adds a line to a file, which shows how often a command really ran. */
const MARK = "require('fs').appendFileSync('ran.txt', process.argv[2] + '\\n')\n"

async function realWorld(rules: Rule[], variables = {}) {
  const clis = await startRealClis({ rules })
  onTestFinished(() => clis.close())
  const home = join(temporaryFolder(), "Ann's $data [folder]")
  return {
    clis,
    world: await setUpApp({
      env: { ...clis.env, ...variables },
      home,
      repo: createRepository({ 'mark.cjs': MARK, 'tool.cjs': MARK }),
    }),
  }
}

it('the real claude hears notes in mid-turn, and has each once after it is resumed', async () => {
  const [first, second, never] = [gate(), gate(), gate()]
  const big = write('big.txt', 'A line of text.\n'.repeat(20_000))
  const { clis, world } = await realWorld([
    forTask(
      'a',
      [big, first.step, write('a.txt'), second.step, { run: 'git show missing' }, never.step],
      [],
    ),
  ])
  const run = await world.start(planOf('a'))
  async function tell(text: string, { open }: typeof first, requests: number) {
    await expect.poll(() => clis.requests.length).toBe(requests)
    await run.do('task.note', { taskId: 'a', text })
    open()
    await expect.poll(() => clis.requests.at(-1)?.body.includes(text)).toBe(true)
  }

  await tell('Use tabs.', first, 2)
  await world.restart()
  await tell('Mind the gap.', second, 3)
  expect(clis.calls()).toHaveLength(1)
  await run.do('run.pause')
  await run.settled()
  await run.do('run.resume')

  expect((await run.settled()).status).toBe('done')
  expect(clis.calls()).toHaveLength(2)
  expect(clis.requests.at(-1)?.body.match(/Use tabs|Mind the gap|hook.{0,20}error/gi)).toEqual([
    'Use tabs',
    'Mind the gap',
  ])
})

it('the real claude asks, and goes on in the same turn with each answer', async () => {
  const commands = ['mark.cjs once', 'mark.cjs once', 'tool.cjs run', 'tool.cjs covered']
  const { clis, world } = await realWorld([
    forTask('a', [
      ...commands.map((line) => ({ asks: `node ${line}` })),
      write('.npmrc', 'fund=false\n'),
    ]),
  ])
  const run = await world.start(planOf('a'))

  await run.answerRequest('a', 'node mark.cjs once', { once: true })
  await run.answerRequest('a', 'node mark.cjs once', 'deny')
  const { prefixes } = await run.request('a', 'node tool.cjs run')
  expect(prefixes).toEqual(['node tool.cjs'])
  await run.answerRequest('a', 'node tool.cjs run', { commands: prefixes })
  await run.answerRequest('a', '.npmrc', { once: true })

  expect((await run.settled()).status).toBe('done')
  expect([await run.show('ran.txt'), await run.show('.npmrc')]).toEqual([
    'once\nrun\ncovered',
    'fund=false',
  ])
  expect(clis.calls()).toHaveLength(1)
  expect(clis.requests.at(-1)?.body).toContain('You may not run `node mark.cjs once`.')
})

it('the real claude is parked when nobody answers, and resumes its session on a late answer', async () => {
  const step = { asks: 'node mark.cjs late' }
  const { clis, world } = await realWorld([forTask('a', [step], [step])], {
    DOWNBEAT_ASK_SECONDS: '3',
  })
  const run = await world.start(planOf('a'))

  expect(await run.settled()).toMatchObject({ status: 'needs-human', agentsBusy: 0 })
  expect(clis.requests).toHaveLength(1)
  await run.answerRequest('a', step.asks, { once: true })

  expect((await run.settled()).status).toBe('done')
  expect(await run.show('ran.txt')).toBe('late')
  expect(clis.calls()).toMatchObject([{}, { session: clis.calls()[0]?.session }])
})
