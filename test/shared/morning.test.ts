import { expect, it } from 'vitest'
import { morningOf } from '../../src/shared/morning.ts'
import type { RunSummary } from '../../src/shared/views/run.ts'

const run = (id: string, status: string, endedHour: number | null, digest = {}, more = {}) =>
  ({
    id,
    title: id,
    status,
    createdAt: 0,
    endedAt: endedHour && endedHour * 3_600_000,
    archived: false,
    queued: null,
    digest: { tokens: 10, need: null, work: null, notifyFailure: null, ...digest },
    ...more,
  }) as RunSummary
const work = (state: string) => ({ work: { state, target: 'main' } })

it('shows the last day of work, and whatever is still open however old it is', () => {
  const runs = [
    run('merged long ago', 'done', 1, work('delivered')),
    run('forgotten', 'done', 2, work('open')),
    run('failed long ago', 'failed', 3, { need: 'It failed.' }),
    run('merged', 'done', 90, { ...work('delivered'), notifyFailure: { command: 'old' } }),
    run('ready', 'done', 100, work('open')),
    run('archived', 'failed', 200, { need: 'It failed.' }, { archived: true }),
    run('going', 'running', null),
    run('waiting', 'paused', null, {}, { queued: { outlook: 'starts' } }),
  ]
  const { cost, notifyFailure, ...lists } = morningOf(runs, 'new')
  expect(Object.entries(lists).map(([name, list]) => [name, list.map(({ id }) => id)])).toEqual([
    ['needsYou', ['failed long ago']],
    ['ready', ['forgotten', 'ready']],
    ['finished', ['merged']],
    ['atWork', ['going']],
  ])
  expect(cost).toEqual({ runs: 4, ended: 2, tokens: 40, since: 90 * 3_600_000 })
  expect(notifyFailure).toBeNull()
  expect(morningOf(runs, 'old').notifyFailure).toContain('“merged”')
})
