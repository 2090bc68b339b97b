import type { Hold } from '../../../shared/views/task.ts'
import { hasObject } from '../../git/revisions.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { pathsChanged, workOf } from '../../workspace/work.ts'

/** The findings that no person has accepted. Consent to a file lapses when the file changes, or git has pruned what was accepted. */
export async function notConsentedTo<Finding extends { path: string }>(
  run: RunRow,
  task: TaskRow,
  kind: Hold['kind'],
  findings: Finding[],
): Promise<Finding[]> {
  const from = task.consents.findLast((consent) => consent.kind === kind)?.tree
  if (!from || findings.length === 0 || !(await hasObject(run.repo, from))) return findings
  const changed = await pathsChanged(run, { from, to: workOf(task).tree })
  return findings.filter(({ path }) => changed.includes(path))
}

/** Whether a person has accepted a hold of this kind, on the work as it stands. */
export const wasAccepted = ({ consents, work }: TaskRow, kind: Hold['kind']): boolean =>
  consents.some((consent) => consent.kind === kind && consent.tree === work?.tree)
