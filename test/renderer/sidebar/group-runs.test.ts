import { expect, it } from 'vitest'
import { groupRuns } from '../../../src/renderer/sidebar/group-runs.ts'
import type { RunSummary } from '../../../src/shared/views/run.ts'

it('lists the runs that need a person first, and the latest first within a group', () => {
  const runs = [
    { id: 'shelved', status: 'done', archived: true, endedAt: 50 },
    { id: 'ended last', status: 'failed', endedAt: 40 },
    { id: 'ended first', status: 'done', endedAt: 30 },
    { id: 'resumes by itself', status: 'limited' },
    { id: 'waits for Resume now', status: 'limited', settled: true },
    { id: 'asks a question', status: 'running', attention: 'route' },
    { id: 'at review', status: 'review' },
  ].map((run, createdAt) => ({ createdAt, attention: null, endedAt: null, ...run }) as RunSummary)

  expect(groupRuns(runs).map((group) => [group.name, ...group.runs.map(({ id }) => id)])).toEqual([
    ['Needs you', 'at review', 'asks a question', 'waits for Resume now'],
    ['Active', 'resumes by itself'],
    ['Finished', 'ended last', 'ended first'],
    ['Archived', 'shelved'],
  ])
})
