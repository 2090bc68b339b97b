import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp } from '../support/app.ts'

it('offers Pause while a task is held, and no Resume once only skipped tasks are left', async () => {
  const world = await setUpApp({ rules: [forTask('idle', []), forTask('busy', [gate().step])] })
  const run = await world.start(planOf('idle', 'busy'))
  await run.untilTask('busy', 'running')
  expect((await run.untilTask('idle', 'held')).offers).toContain('pause')

  await run.do('run.pause')
  const paused = await run.settled()
  expect(paused).toMatchObject({ status: 'paused', agentsBusy: 0 })
  expect(paused.offers).toEqual(expect.arrayContaining(['resume', 'replan', 'cancel']))
  expect(paused.offers).not.toContain('pause')

  await world.app.call('task.skip', run.at('idle'))
  await world.app.call('task.skip', run.at('busy'))
  const ended = await run.settled()
  expect(ended.status).toBe('partial')
  expect(ended.offers).toEqual(['replan', 'updateFromBase', 'retarget', 'archive', 'delete'])
  await expect(run.do('run.resume')).rejects.toThrow('Retry a skipped task')
  expect(await run.history()).not.toContain('Resumed')
})
