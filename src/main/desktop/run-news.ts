import { needsPerson, type RunStatus, type RunSummary } from '../../shared/views/run.ts'

const ENDINGS: Partial<Record<RunStatus, string>> = {
  done: 'Finished',
  partial: 'Partly finished',
  failed: 'Failed',
}

/** Less than all that needs a person: their own pause is no news, nor is a wait for a run that failed. */
const asksForHelp = (run: RunSummary): boolean =>
  needsPerson(run) ||
  run.attention !== null ||
  run.pausedItself === true ||
  (run.status === 'running' && !!run.digest?.need)

/** What is worth interrupting a person for, when a run changes. */
export function runNews(before: RunSummary | undefined, run: RunSummary): string | null {
  if (run.archived) return null
  const moved = before?.status !== run.status
  const ending = ENDINGS[run.status]
  if (ending) return moved ? ending : null
  if (!asksForHelp(run)) return null
  if (run.status === 'review') return moved ? 'Ready for review' : null
  const alreadyTold = before && asksForHelp(before) && before.attention === run.attention
  return alreadyTold && before.status !== 'review' ? null : 'Needs you'
}
