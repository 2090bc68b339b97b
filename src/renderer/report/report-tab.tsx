import type { ReactNode } from 'react'
import { hasEnded, type RunView } from '../../shared/views/run.ts'
import { Split } from '../ui/split.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'
import { Concerns } from './concerns.tsx'
import { Requirements } from './requirements.tsx'
import { useReport } from './use-report.ts'
import { VerdictPanel } from './verdict-panel.tsx'

export function ReportTab({ run }: { run: RunView }): ReactNode {
  const { data: report, error, refetch } = useReport(run)
  if (error) return <ErrorState message={error} onRetry={refetch} />
  if (!report) return <Loading />
  if (report.tasks.every(({ state, undone }) => state !== 'landed' && !undone)) {
    return (
      <Empty title={hasEnded(run.status) ? 'No task landed' : 'Nothing to report yet'}>
        The report traces each requirement to the lines and tests that show it, and says what to
        read before you merge.
      </Empty>
    )
  }
  return (
    <Split
      id="changes"
      label="verdict"
      side="right"
      width={344}
      min={300}
      pane={<VerdictPanel run={run} report={report} />}
    >
      <div className="@container min-h-0 flex-1 overflow-y-auto">
        <div className="flex max-w-240 flex-col gap-6 px-5 pt-4 pb-8">
          <Concerns report={report} />
          <Requirements report={report} />
        </div>
      </div>
    </Split>
  )
}
