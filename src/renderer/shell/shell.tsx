import type { ReactNode } from 'react'
import { RunTabs } from '../run/run-tabs.tsx'
import { useConsole } from '../state/store.ts'
import { Empty } from '../ui/states.tsx'

export function Shell(): ReactNode {
  const run = useConsole((state) => state.run)
  return (
    <main className="flex h-full flex-col">
      {run ? <RunTabs key={run.id} run={run} /> : <Empty title="No run is selected" />}
    </main>
  )
}
