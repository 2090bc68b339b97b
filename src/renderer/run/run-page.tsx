import { useState, type ReactNode } from 'react'
import { StateGraph } from '../machine/state-graph.tsx'
import { fetchRun } from '../state/connect.ts'
import { useConsole } from '../state/store.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorState, Loading } from '../ui/states.tsx'
import { Notices } from './notices.tsx'
import type { RunDialogName } from './run-actions.ts'
import { RunHeader } from './run-header.tsx'
import { RunTabs } from './run-tabs.tsx'

const RunDialog = deferred(async () => (await import('./run-dialog.tsx')).RunDialog)

export function RunPage(): ReactNode {
  const run = useConsole((state) => state.run)
  const error = useConsole((state) => state.runError)
  const [dialog, setDialog] = useState<RunDialogName | null>(null)
  if (error)
    return <ErrorState title="This run could not be read" message={error} onRetry={fetchRun} />
  if (!run) return <Loading />
  return (
    <>
      <div className="flex shrink-0 flex-col gap-1.5 px-5 pt-3.5">
        <RunHeader run={run} ask={setDialog} />
        <StateGraph machine={run.machine} label="The run’s states" />
        <Notices run={run} ask={setDialog} />
      </div>
      <RunTabs run={run} />
      {dialog && <RunDialog name={dialog} run={run} onClose={() => setDialog(null)} />}
    </>
  )
}
