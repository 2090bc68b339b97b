import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { queuesOf } from '../../src/shared/views/queue.ts'
import { forTask, planner, planOf, setUpApp } from '../support/app.ts'
import { createRepository, temporaryFolder } from '../support/repository.ts'

const HOUR = 3_600_000
const titled = (id: string) => ({ ...planOf(id), title: id.toUpperCase() })
const inReview = { settings: { requireReview: true } }

it('starts at its time after a restart and a sleep, proves the base as it then is, and takes its followers along', async () => {
  let ahead = 0
  const world = await setUpApp({ now: () => Date.now() + ahead })
  const log = join(temporaryFolder(), 'checked')
  // It fails on the base as it is today, which is no reason to give up tonight's run.
  const checks = [`git rev-parse HEAD >> '${log}'; test -e later.txt`]
  const a = await world.start(titled('a'), { at: 'in 2 hours', checks })
  const b = await world.start(titled('b'), { after: a.runId })
  const c = await world.start(titled('c'), { after: a.runId, at: 'in 5 hours' })
  const waiting = await a.settled()
  expect(waiting).toMatchObject({ status: 'paused', wakesAt: waiting.queued?.at })
  expect(waiting.notices).toMatchObject([
    { id: 'queued', until: waiting.queued?.at, detail: expect.stringContaining('tried again') },
  ])
  expect(await b.settled()).toMatchObject({ status: 'paused', headline: 'Starts after “A”' })
  await expect(a.do('run.resume')).rejects.toThrow('waits for its start')

  await world.restart()
  const later = world.repo.commit({ 'later.txt': 'later\n' })
  expect(world.calls()).toEqual([])
  ahead = 3 * HOUR
  world.app.poke()
  const stacked = await b.until(({ status }) => status === 'done')
  const first = await a.settled()
  expect(first.base).toEqual({ branch: 'main', commit: later })
  expect(readFileSync(log, 'utf8')).toContain(later)
  expect(stacked.base).toEqual({ branch: first.branch, commit: first.head })
  expect(await b.files()).toEqual(['README.md', 'a.txt', 'b.txt', 'later.txt'])
  await expect(b.do('run.queue', { at: '18:00' })).rejects.toThrow('has begun')

  expect((await c.get()).status).toBe('paused')
  // The run before it has not begun, so it starts where that one would.
  const d = await world.start(titled('d'), { after: c.runId })
  await d.settled()
  await d.do('run.startNow')
  expect((await d.until(({ queued }) => !queued)).base).toEqual(stacked.base)

  await a.deliver('squash')
  world.repo.git('branch', '-m', 'main', 'away')
  world.repo.git('branch', '-D', first.branch)
  ahead = 6 * HOUR
  expect(await c.until(({ headline }) => headline === 'main no longer exists.')).toMatchObject({
    pausedItself: true,
  })
  world.repo.git('branch', '-m', 'away', 'main')
  await c.do('run.resume')
  const last = await c.until(({ status }) => status === 'done')
  expect(last.base).toEqual({ branch: 'main', commit: world.repo.git('rev-parse', 'main') })
})

it('keeps followers waiting, and says why, when the run before them fails, is cancelled or is deleted', async () => {
  const world = await setUpApp({ rules: [forTask('a', { end: { fail: 'It cannot be done.' } })] })
  const a = await world.start(titled('a'), { settings: { waveRetryLimit: 0, repairBudget: 0 } })
  const b = await world.start(titled('b'), { after: a.runId })
  const c = await world.start(titled('c'), { after: b.runId })
  await Promise.all([a.settled(), b.settled(), c.settled()])
  expect(await b.get()).toMatchObject({
    status: 'paused',
    queued: { outlook: 'held' },
    notices: [{ title: 'Waits for “A”, which failed.' }],
  })
  expect((await c.get()).headline).toBe('Waits for “B”, which cannot start either')

  await a.do('run.delete')
  await world.restart()
  expect((await b.get()).notices).toMatchObject([{ title: 'Waits for “A”, which was deleted.' }])
  await b.do('run.cancel')
  expect((await c.get()).headline).toBe('Waits for “B”, which was cancelled')
  expect([...world.calls('b'), ...world.calls('c')]).toEqual([])

  await c.do('run.startNow')
  expect(await c.until(({ status }) => status === 'done')).toMatchObject({
    base: { branch: 'main' },
  })
})

it('plans on the work that comes first, reorders the queue, and refuses cycles, other repositories and times that it cannot read', async () => {
  const world = await setUpApp({ rules: [planner('Plan the work', titled('b'))] })
  const a = await world.start(titled('a'), { at: 'in 2 hours', ...inReview })
  const b = await world.start(undefined, { after: a.runId, spec: '# B' })
  await b.settled()
  expect(world.calls()[0]?.prompt).toMatch(/comes first[^]*- A\n  - Task a \(`a.txt`\)/)
  const c = await world.start(titled('c'), inReview)
  await c.do('run.queue', { after: b.runId })
  const { at } = (await a.get()).queued!
  const queue = async () =>
    queuesOf((await world.app.call('overview', {})).runs)
      .get(world.repo.root)
      ?.map(({ title, queued }) => [title, queued.after?.title ?? queued.at])

  await b.do('queue.move', { by: -1 })
  expect(await queue()).toEqual([
    ['B', at],
    ['A', 'B'],
    ['C', 'A'],
  ])
  await a.do('queue.move', { by: 1 })
  const reordered = await queue()
  expect(reordered).toEqual([
    ['B', at],
    ['C', 'B'],
    ['A', 'C'],
  ])

  await expect(b.do('queue.move', { by: -1 })).rejects.toThrow('first in the queue')
  await expect(b.do('run.queue', { after: a.runId })).rejects.toThrow('cycle')
  await expect(b.do('run.queue', { after: b.runId })).rejects.toThrow('itself')
  await expect(b.do('run.queue', { at: 'teatime' })).rejects.toThrow('cannot be read')
  await expect(b.do('run.startNow')).rejects.toThrow('approved first')
  await expect(world.start(titled('d'), { at: 'teatime' })).rejects.toThrow('cannot be read')
  const elsewhere = { after: a.runId, repo: createRepository().root }
  await expect(world.start(titled('d'), elsewhere)).rejects.toThrow('cannot start from its branch')
  expect(await queue()).toEqual(reordered)
  expect((await world.app.call('overview', {})).runs).toHaveLength(3)
})
