import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import type { Rule } from '../../src/main/scripted/scenario.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { startRealClis } from '../support/real-clis.ts'
import { temporaryFolder } from '../support/repository.ts'

async function realWorld(rules: Rule[]) {
  const clis = await startRealClis({ rules })
  onTestFinished(() => clis.close())
  const home = join(temporaryFolder(), "Ann's $data [folder]")
  return { clis, world: await setUpApp({ env: clis.env, home }) }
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
