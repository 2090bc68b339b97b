import { useEffect } from 'react'
import type { RunSummary } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { openRun, showOverview, useConsole } from '../state/store.ts'
import type { RunGroup } from './group-runs.ts'

/** Offers the moves between runs, and opens the most urgent one when none is selected. */
export function useRunNavigation(groups: RunGroup[]): void {
  const runId = useConsole((state) => state.runId)
  const showsOverview = useConsole((state) => state.showsOverview)
  const listed = groups.filter(({ name }) => name !== 'Archived').flatMap(({ runs }) => runs)
  const needy = groups.find(({ name }) => name === 'Needs you')?.runs ?? []

  const move = (runs: RunSummary[], step: number) => (): void => {
    const next = runs.at((runs.findIndex(({ id }) => id === runId) + step) % runs.length)
    if (next) openRun(next.id, next.attention)
  }
  useAction('runs.next', listed.length > 1 && move(listed, 1))
  useAction('runs.previous', listed.length > 1 && move(listed, -1))
  useAction('runs.needsYou', needy.length > 0 && move(needy, 1))

  useAction('runs.overview', listed.length > 0 && showOverview)

  const first = runId === null && !showsOverview ? listed[0] : undefined
  useEffect(() => {
    if (first) openRun(first.id, first.attention)
  }, [first])
}
