import { expect, it } from 'vitest'
import { forTask, gate, planner, planOf, setUpApp, statuses, write } from '../support/app.ts'

/** Work that the check below refuses. With no repair budget, it fails the attempt in one call. */
const bad = [write('bad')]
const good = [{ run: 'rm -f bad' }, write('{{task}}.txt')]
const strict = (settings = {}) => ({
  checks: ['test ! -e bad'],
  settings: { repairBudget: 0, waveRetryLimit: 0, ...settings },
})

it('starts a task once its own dependencies have landed, and never beside one that writes its files', async () => {
  const slow = gate()
  const world = await setUpApp({
    rules: [
      forTask('slow', [slow.step, write('shared.txt', 'one\n')]),
      forTask('second', [{ append: 'shared.txt', content: 'two\n' }]),
      forTask('a', { steps: [write('a.txt')], end: { done: 'Added the alpha module.' } }),
    ],
  })
  const writes = ['shared.txt']
  const run = await world.start(
    planOf({ id: 'slow', writes }, { id: 'second', writes }, 'a', 'b:a'),
  )

  await run.untilTask('b', 'landed')
  expect(await run.task('slow')).toMatchObject({ status: 'running', wave: 0 })
  expect((await run.task('second'))?.why).toBe(
    'Waits for “Task slow”, which also writes shared.txt.',
  )
  expect(world.calls('b')[0]?.prompt).toContain('Task a: Added the alpha module.')

  slow.open()
  const { status, branch, baseline } = await run.settled()
  expect([status, baseline.state]).toEqual(['done', 'no-checks'])
  expect(await run.show('shared.txt')).toBe('one\ntwo')
  const subjects = world.repo.git('log', '--reverse', '--format=%s', `main..${branch}`)
  expect(subjects.split('\n')).toEqual(['Task a', 'Task b', 'Task slow', 'Task second'])
  expect(world.worktrees()).toEqual([])
})

it('keeps a free agent for the longest chain while its dependency lands, and for no lesser task', async () => {
  const world = await setUpApp()
  const sizes = { a: 'L', 'b:a': 'M', filler: 'L', 'c:b': 'L', last: 'S' }
  const plan = planOf(...Object.entries(sizes).map(([id, size]) => ({ id, size })))
  const run = await world.start(plan, { settings: { agents: 1 } })
  await run.settled()
  expect(world.calls().map(({ task }) => task)).toEqual(['a', 'filler', 'b', 'c', 'last'])
})

it('drains a wave that is wider than the cap, pauses for review between waves, and runs a follow-up', async () => {
  const world = await setUpApp()
  const settings = { scheduling: 'waves', pauseAfterWave: true, agents: 1 } as const
  const run = await world.start(planOf('a', 'b', 'c:a'), { settings })

  const paused = await run.settled()
  expect(paused.status).toBe('paused')
  expect(statuses(paused)).toEqual({ a: 'landed', b: 'landed', c: 'queued' })
  const [first, second] = world.calls()
  expect(second?.startedAt).toBeGreaterThanOrEqual(first?.finishedAt ?? Infinity)

  await run.do('run.resume')
  expect((await run.settled()).status).toBe('done')

  await run.comment('a.txt', 'Say more.')
  await run.do('run.requestChanges', { requirements: [] })
  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toContain('follow-up-1.txt')
})

it('retries a failed wave once, halts, and goes on from the kept work when the task is retried', async () => {
  const world = await setUpApp({ rules: [forTask('a', [...bad, write('kept.txt')], bad, good)] })
  const run = await world.start(planOf('a', 'b:a'), strict({ waveRetryLimit: 1 }))

  const failed = await run.settled()
  expect(failed).toMatchObject({ status: 'failed', attention: 'a', head: failed.base.commit })
  expect(failed.tasks).toMatchObject([{ status: 'failed', attempt: 2 }, { status: 'queued' }])
  expect(failed.notices[0]?.detail).toContain('`test ! -e bad` failed.')

  await world.app.call('task.retry', { ...run.at('a'), note: 'Delete it.', agent: 'codex' })
  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'b.txt', 'kept.txt'])
  expect(world.calls('a').at(-1)).toMatchObject({
    provider: 'codex',
    prompt: expect.stringMatching(/An earlier attempt ended like this.*Delete it\./s),
  })
})

it('under `continue`, skips what needs a failed task, and brings it back when that is retried', async () => {
  const world = await setUpApp({ rules: [forTask('a', bad, good)] })
  const run = await world.start(planOf('a', 'b:a', 'c'), strict({ failurePolicy: 'continue' }))

  const partial = await run.settled()
  expect(partial.status).toBe('partial')
  expect(statuses(partial)).toEqual({ a: 'failed', b: 'skipped', c: 'landed' })
  await expect(world.app.call('task.retry', run.at('b'))).rejects.toThrow(
    'It needs “Task a”, which did not land. Retry that task',
  )

  await run.do('run.resume')
  expect((await run.settled()).status).toBe('done')
})

it('gives no extra attempt to a task that started early and failed before its wave', async () => {
  const slow = gate()
  const world = await setUpApp({
    rules: [forTask('slow', [slow.step, write('slow.txt')]), forTask('b', bad)],
  })
  const run = await world.start(planOf('slow', 'a', 'b:a'), strict())

  await run.untilTask('b', 'failed')
  slow.open()
  expect((await run.settled()).status).toBe('failed')
  expect(world.calls('b')).toHaveLength(1)

  await world.app.call('task.skip', run.at('b'))
  expect(await run.settled()).toMatchObject({ status: 'partial', headline: '2 of 3 landed' })
  // The skipped work is held by a ref, and only then does its worktree go.
  expect(world.repo.git('show', `refs/downbeat/${run.runId}/3:bad`)).toBe('bad')
  expect(world.worktrees()).toEqual([])
})

it('reports a failure, and not a dead end, when a task of an earlier wave fails a second time', async () => {
  const slow = gate()
  const world = await setUpApp({
    rules: [forTask('a', bad, bad, good), forTask('c', [slow.step, write('c.txt')])],
  })
  const run = await world.start(planOf('a', 'b', 'c:b', 'd:c'), strict({ scheduling: 'waves' }))
  expect((await run.settled()).status).toBe('failed')

  await world.app.call('task.skip', run.at('a'))
  await run.untilTask('c', 'running')
  await world.app.call('task.retry', run.at('a'))
  await run.untilTask('a', 'failed')
  slow.open()
  expect(await run.settled()).toMatchObject({ status: 'failed', notices: [{ id: 'failed' }] })

  await run.do('run.resume')
  expect((await run.settled()).status).toBe('done')
})

it('plans the rest again through review, keeping what has landed and what has not', async () => {
  const never = gate()
  const world = await setUpApp({
    rules: [planner('Plan the work', planOf('c')), forTask('b', [write('half.txt'), never.step])],
  })
  const settings = { requireReview: true, scheduling: 'waves', pauseAfterWave: true } as const
  const run = await world.start(planOf('a', 'b'), { settings })
  await run.answer({ action: 'approve' })
  await run.untilTask('a', 'landed')
  await run.untilWritten('b', 'half.txt')

  await run.do('run.replan', { note: 'Use a queue instead.' })
  await expect(run.answer({ action: 'approve', version: 1 })).rejects.toThrow('Choose a later one')
  expect(world.calls().at(-1)?.prompt).toMatch(/Task a.*Use a queue instead\./s)
  await run.answer({ action: 'approve' })

  const done = await run.settled()
  expect([done.status, statuses(done)]).toEqual(['done', { a: 'landed', c: 'landed' }])
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'c.txt'])
  expect(world.repo.git('show', `refs/downbeat/${run.runId}/2:half.txt`)).toBe('half.txt')
})
