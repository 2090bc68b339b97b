// Apart from the schemas, so that the window paints before it loads zod.
import type { RunStatus, RunSummary, RunView } from './run.ts'

export function hasEnded(status: RunStatus): boolean {
  return ['done', 'partial', 'failed', 'cancelled'].includes(status)
}

/** It is at work, or will start with nobody's help. */
export const goesOn = ({ settled, queued }: Pick<RunSummary, 'settled' | 'queued'>): boolean =>
  !settled || queued?.outlook === 'starts'

/** It may need nothing but a resume. */
export const isStopped = (
  run: Pick<RunSummary, 'status' | 'settled' | 'queued' | 'atCeiling'>,
): boolean =>
  run.status === 'paused'
    ? run.queued?.outlook !== 'starts' && !run.atCeiling
    : run.status === 'limited' && run.settled

export function needsPerson({
  status,
  settled,
  atCeiling,
}: Pick<RunSummary, 'status' | 'settled' | 'atCeiling'>): boolean {
  if (atCeiling) return true
  return status === 'review' || status === 'needs-human' || (status === 'limited' && settled)
}

/** The one test for the overview, the sidebar, the badge and the tray, so that their counts agree. */
export const needsYou = (run: RunSummary): boolean =>
  !run.archived && (!!run.digest?.need || needsPerson(run))

/** All that has landed went into a pull request that was merged, and nothing has reverted it. */
export const isMergedOnForge = ({ delivery, head, outlook, pullRequest }: RunView): boolean =>
  delivery?.method === 'pull-request' &&
  delivery.state === 'delivered' &&
  delivery.head === head &&
  pullRequest?.state === 'merged' &&
  !outlook?.reverts.length
