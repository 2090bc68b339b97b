import { useEffect, useRef, useState } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { selectTab, useConsole, type Tab } from '../state/store.ts'

/** The chosen tab. Someone who is on Plan or Waves is taken along when the run moves to the other. */
export function useTab(run: RunView): Tab {
  const chosen = useConsole((state) => state.tab)
  const planning = run.status === 'planning' || run.status === 'review' || run.tasks.length === 0
  // A run that ends while it is watched stays where it is, since a task may be under inspection.
  const [wasFinished] = useState(
    run.outcome !== null && (run.status === 'done' || run.status === 'partial'),
  )
  const stage = planning ? 'plan' : 'waves'
  const previous = useRef<Tab>(stage)
  useEffect(() => {
    if (previous.current !== stage && useConsole.getState().tab === previous.current)
      selectTab(stage)
    previous.current = stage
  }, [stage])
  return chosen ?? (wasFinished && !planning ? 'report' : stage)
}
