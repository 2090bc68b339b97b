import { expect, it } from 'vitest'
import { groupRuns } from '../../../src/renderer/sidebar/group-runs.ts'
import { morningOf } from '../../../src/shared/morning.ts'
import type { RunSummary } from '../../../src/shared/views/run.ts'

it('lists the runs that need a person first, and the latest first within a group', () => {
  const runs = [
    { id: 'shelved', status: 'done', archived: true, endedAt: 50 },
    { id: 'ended last', status: 'failed', endedAt: 40 },
    { id: 'ended first', status: 'done', endedAt: 30 },
    { id: 'resumes by itself', status: 'limited' },
    { id: 'waits for Resume now', status: 'limited', settled: true },
    { id: 'asks a question', status: 'needs-human', attention: 'route' },
    { id: 'at review', status: 'review' },
  ].map((run, createdAt) => ({ createdAt, attention: null, endedAt: null, ...run }) as RunSummary)

  expect(groupRuns(runs).map((group) => [group.name, ...group.runs.map(({ id }) => id)])).toEqual([
    ['Needs you', 'at review', 'asks a question', 'waits for Resume now'],
    ['Active', 'resumes by itself'],
    ['Finished', 'ended last', 'ended first'],
    ['Archived', 'shelved'],
  ])
})

it('has the same runs under Needs you as the overview', () => {
  const digest = { need: 'There is a reason.' }
  const runs = [
    { id: 'failed', status: 'failed', digest },
    { id: 'conflicts', status: 'done', digest },
    { id: 'paused', status: 'paused', digest },
    { id: 'follows a failure', status: 'paused', digest, queued: { outlook: 'held' } },
    { id: 'shelved at review', status: 'review', digest, archived: true },
    { id: 'ready', status: 'done', digest: { need: null } },
  ].map(
    (run) => ({ createdAt: 0, attention: null, endedAt: null, queued: null, ...run }) as RunSummary,
  )

  const needy = runs.slice(0, 4)
  expect(groupRuns(runs)[0]).toEqual({ name: 'Needs you', runs: needy })
  expect(morningOf(runs, 'notify').needsYou).toEqual(needy)
})
