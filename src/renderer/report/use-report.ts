import type { ReportView } from '../../shared/views/report.ts'
import type { RunView } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { useBranch } from '../changes/use-branch.ts'
import { selectTab } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { useQuery, type Query } from '../state/use-query.ts'

/** A run at work changes far more often than its report, which costs git some work. */
export function useReport(run: RunView): Query<ReportView> {
  const landed = run.tasks.filter(({ status }) => status === 'landed').length
  const version = run.settled
    ? run.revision
    : `${run.head} ${landed} ${run.tasks.length} ${run.status} ${run.report?.state}`
  // Its links are lines of the branch's tip.
  return useQuery('report.get', { runId: run.id }, `${version} ${useBranch(run)?.tip ?? run.head}`)
}

/** Asks for a closing report, also from the palette. False while none can be asked for. */
export function useAskForReport(run: RunView): (() => void) | false {
  const ask =
    run.head !== run.base.commit &&
    run.report?.state !== 'working' &&
    (() => {
      selectTab('report')
      void command('run.report', { runId: run.id })
    })
  useAction('changes.report', ask)
  return ask
}
