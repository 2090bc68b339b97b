import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'

it('keeps a request through a restart, and a note answers it in the same turn', async () => {
  const world = await setUpApp({ rules: [forTask('a', [{ asks: 'touch no' }, write('a.txt')])] })
  const run = await world.start(planOf('a'))
  const request = await run.request('a', 'touch no')

  await world.restart()
  expect(await run.until(({ status }) => status === 'needs-human')).toMatchObject({
    settled: false,
    notices: [{ title: '“Task a” asks to run `touch no`.', until: request.until }],
    tasks: [{ status: 'held', hold: { kind: 'permission', request } }],
  })
  await run.do('task.note', { taskId: 'a', text: 'Write a.txt instead.' })

  expect((await run.settled()).tasks).toMatchObject([{ status: 'landed', files: ['a.txt'] }])
  expect(world.calls()).toMatchObject([
    { heard: [expect.stringContaining('Write a.txt instead.')] },
  ])
})

it('does not ask again for what was allowed for the run, also of an agent already at work', async () => {
  const later = gate()
  const world = await setUpApp({
    rules: [
      forTask('a', [{ asks: 'touch a.txt' }]),
      forTask('b', [write('b.txt'), later.step, { asks: 'touch more' }], [{ asks: 'touch more' }]),
    ],
  })
  const run = await world.start(planOf('a', 'b'))
  await run.untilWritten('b', 'b.txt')
  await run.answerRequest('a', 'touch a.txt', { commands: ['touch'] })
  later.open()

  expect((await run.settled()).tasks).toMatchObject([
    { status: 'landed', files: ['a.txt'] },
    { status: 'landed', files: ['b.txt', 'more'] },
  ])
  expect((await run.history()).match(/asks to run/g)).toHaveLength(1)
})
