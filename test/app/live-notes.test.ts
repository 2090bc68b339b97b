import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { inboxOf, namesIn } from '../../src/main/process/inbox.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'

it('tells a working Claude each note once, across a restart, and keeps one that comes too late', async () => {
  const [first, last] = [gate(), gate()]
  const world = await setUpApp({
    rules: [forTask('a', [write('1'), first.step, { run: 'exit 1' }, write('2'), last.step], [])],
  })
  const run = await world.start(planOf('a'))
  const note = (text: string) => run.do('task.note', { taskId: 'a', text })
  await run.untilWritten('a', '1')

  await note('Use tabs.')
  await note('Use tabs.')
  await world.app.close({ agents: 'leave' })
  first.open()
  await expect
    .poll(() =>
      world
        .calls()[0]
        ?.heard?.join()
        .match(/Use tabs/g),
    )
    .toHaveLength(2)
  world.app = await world.open()
  await expect.poll(async () => (await run.do('task.get', { taskId: 'a' })).notes).toEqual([])
  await run.untilWritten('a', '2')
  const { calls } = await run.do('task.get', { taskId: 'a' })
  await expect
    .poll(
      async () =>
        (await world.app.call('call.transcript', { callId: calls[0]!.id, query: {} })).events,
    )
    .toHaveLength(6)

  await note('Add a test.')
  last.open()

  expect((await run.settled()).status).toBe('done')
  const [work, more, ...others] = world.calls()
  expect([work?.ending, more?.session, more?.heard, others]).toEqual([
    'done',
    work?.session,
    undefined,
    [],
  ])
  expect(work?.heard?.join().match(/Use tabs|Add a test/g)).toEqual(['Use tabs', 'Use tabs'])
  expect(more?.prompt.match(/Use tabs|Add a test/g)).toEqual(['Add a test'])
})

it('interrupts Claude for a note too long for a hook, and where its call has no inbox', async () => {
  const never = gate()
  const world = await setUpApp({
    rules: [forTask('a', [write('1'), never.step], [write('2'), never.step], [])],
  })
  const run = await world.start(planOf('a'))
  const folderOf = async (index: number) =>
    join(
      world.home,
      'runs',
      run.runId,
      (await run.do('task.get', { taskId: 'a' })).calls[index]!.id,
    )
  const long = 'word '.repeat(2000).trim()

  await run.untilWritten('a', '1')
  await run.do('task.note', { taskId: 'a', text: long })
  await run.untilWritten('a', '2')
  expect(namesIn(await folderOf(0), 'note')).toEqual([])
  rmSync(inboxOf(await folderOf(1)), { recursive: true })
  await run.do('task.note', { taskId: 'a', text: 'Use tabs.' })

  expect((await run.settled()).status).toBe('done')
  expect(world.calls().map(({ prompt }) => prompt)).toEqual([
    expect.any(String),
    expect.stringContaining(long),
    expect.stringContaining('Use tabs.'),
  ])
})
