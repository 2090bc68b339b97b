import { useState, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { StateGraph } from '../machine/state-graph.tsx'
import { fetchRun } from '../state/connect.ts'
import { useConsole } from '../state/store.ts'
import { deferred } from '../ui/deferred.tsx'
import { ErrorState, Loading } from '../ui/states.tsx'
import { Notices } from './notices.tsx'
import type { RunDialogName } from './run-actions.ts'
import { RunHeader } from './run-header.tsx'
import { RunTabs } from './run-tabs.tsx'
import { useTab } from './use-tab.ts'

const RunDialog = deferred(async () => (await import('./run-dialog.tsx')).RunDialog)

export function RunPage(): ReactNode {
  const run = useConsole((state) => state.run)
  const error = useConsole((state) => state.runError)
  if (error)
    return <ErrorState title="This run could not be read" message={error} onRetry={fetchRun} />
  return run ? <LoadedRun run={run} /> : <Loading />
}

function LoadedRun({ run }: { run: RunView }): ReactNode {
  const [dialog, setDialog] = useState<RunDialogName | null>(null)
  const tab = useTab(run)
  return (
    <>
      <div className="flex shrink-0 flex-col gap-1.5 px-5 pt-3.5">
        <RunHeader run={run} tab={tab} ask={setDialog} />
        <StateGraph machine={run.machine} label="The run’s states" />
        <Notices run={run} tab={tab} ask={setDialog} />
      </div>
      <RunTabs run={run} tab={tab} />
      {dialog && <RunDialog name={dialog} run={run} onClose={() => setDialog(null)} />}
    </>
  )
}
