import { expect, it } from 'vitest'
import { forTask, planner, planOf, setUpApp, write } from '../support/app.ts'

it('turns comments and unmet requirements into tasks that pass the gate and land on the same branch', async () => {
  const unmet = {
    id: 'R1',
    verdict: 'unmet',
    note: 'Nothing handles an empty list.',
    places: [{ path: 'a.txt', line: 1 }],
  }
  const world = await setUpApp({
    rules: [
      planner('Closing report', { requirements: [unmet] }),
      forTask('follow-up-1', [write('a.txt', 'oops\n')], [write('a.txt', 'better\n')]),
    ],
  })
  const requirements = [
    { id: 'R1', text: 'Handles lists' },
    { id: 'R2', text: 'Is fast' },
  ]
  const run = await world.start(
    { ...planOf('a'), requirements },
    { checks: ['! grep -s oops a.txt'], settings: { closingReport: true } },
  )

  const done = await run.settled()
  expect(done).toMatchObject({
    status: 'done',
    report: {
      head: done.head,
      report: { requirements: [unmet, { id: 'R2', verdict: 'unverified' }] },
    },
  })
  expect(world.calls().at(-1)).toMatchObject({
    readOnly: true,
    prompt: expect.stringContaining('a.txt (added)'),
  })

  await expect(run.do('run.requestChanges', { requirements: [] })).rejects.toThrow(
    'Comment on a line',
  )
  await run.comment('a.txt', 'Find a better word.')
  await expect(run.do('run.requestChanges', { requirements: ['R9'] })).rejects.toThrow(
    'no requirement "R9"',
  )
  await world.restart()
  expect(await run.do('diff.comments', { scope: { kind: 'run' } })).toMatchObject([
    { text: 'Find a better word.', taskId: null },
  ])
  await run.do('run.requestChanges', { requirements: ['R1'] })

  const amended = await run.settled()
  expect(amended).toMatchObject({
    status: 'done',
    branch: done.branch,
    report: { head: amended.head },
  })
  expect(amended.tasks.map(({ wave }) => wave)).toEqual([0, 1, 1])
  expect(await run.show('a.txt')).toBe('better')
  expect(world.calls('follow-up-1')[0]?.prompt).toMatch(/> the first line\n\nFind a better word\./)
  expect(world.calls('follow-up-2')[0]?.prompt).toContain(unmet.note)

  const files = await run.do('diff.files', { scope: { kind: 'run' } })
  expect(files.map(({ path, taskIds }) => [path, ...taskIds])).toEqual([
    ['a.txt', 'a', 'follow-up-1'],
    ['follow-up-2.txt', 'follow-up-2'],
  ])
  const [file] = await run.do('diff.files', { scope: { kind: 'wave', wave: 1 } })
  expect((await run.do('diff.patch', { file: file! })).patch).toContain('-a.txt\n+better\n')
})

it('gives a follow-up that is asked for while worktrees are being removed one that stays', async () => {
  const world = await setUpApp()
  const run = await world.start(planOf('a', 'b', 'c'))
  await run.comment('a.txt', 'Once more.')
  const ended = Promise.withResolvers<void>()
  world.app.subscribe(({ runs }) => runs[0]?.status === 'done' && ended.resolve())
  await ended.promise
  await run.do('run.requestChanges', { requirements: [] })

  const { status, tasks } = await run.settled()
  expect([status, tasks[3]?.files]).toEqual(['done', ['follow-up-1.txt']])
  expect(world.worktrees()).toEqual([])
})

it('writes a closing report for a run that ends partial, and marks it once the branch has moved', async () => {
  const met = { id: 'spec', verdict: 'met', note: '', places: [{ path: 'a.txt', line: 1 }] }
  const world = await setUpApp({
    rules: [
      planner('Closing report', { requirements: [met] }),
      forTask('b', { end: { fail: 'No.' } }),
    ],
  })
  const run = await world.start(planOf('a', 'b'), {
    settings: {
      closingReport: true,
      failurePolicy: 'continue',
      waveRetryLimit: 0,
      repairBudget: 0,
    },
  })
  expect(await run.settled()).toMatchObject({
    status: 'partial',
    outcome: { closing: { state: 'current' } },
  })

  await run.do('run.configure', { settings: { closingReport: false } })
  await run.comment('a.txt', 'Once more.')
  await run.do('run.requestChanges', { requirements: [] })
  const { outcome } = await run.settled()
  expect(outcome?.closing.state).toBe('stale')
  expect(outcome?.verdict).not.toBe('met')
})
