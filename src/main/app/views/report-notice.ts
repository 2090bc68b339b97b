import type { Concern } from '../../../shared/views/report.ts'
import type { Notice, RunStatus } from '../../../shared/views/run.ts'
import { count, listInProse } from '../../../shared/wording.ts'
import { isMerged } from '../../delivery/target/current.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { notice } from './notices.ts'
import type { Assessment } from './report.ts'

/** Tells that a finished run is not all that its status suggests, until it has been merged. */
export function reportNotices(
  run: Pick<RunRow, 'delivery' | 'head' | 'outlook'>,
  status: RunStatus,
  { concerns, closing, fixes }: Assessment,
): Notice[] {
  if ((status !== 'done' && status !== 'partial') || isMerged(run) || closing.state === 'working')
    return []

  const total = (kind: Concern['kind'], ofTask: boolean): number =>
    concerns.filter((each) => each.kind === kind && (each.taskId !== null) === ofTask).length
  const some = (amount: number, one: string, rest: string, many?: string): string[] =>
    amount > 0 ? [`${count(amount, one, many)} ${rest}`] : []
  const parts = [
    // Without a closing report these only repeat an unmet criterion, or a status of partial.
    ...some(closing.state === 'current' ? total('unmet', false) : 0, 'requirement', 'unmet'),
    ...some(total('unmet', true), 'criterion', 'unmet', 'criteria'),
    ...some(total('defect', true), 'defect', 'open'),
    ...some(total('accepted', true), 'task', 'accepted by hand'),
    ...some(total('unreviewed', true), 'task', 'unreviewed'),
    ...some(total('unverified', false), 'requirement', 'unverified'),
    ...(closing.state === 'failed' ? ['no closing report'] : []),
  ]
  if (parts.length === 0) return []
  return [
    notice('report', {
      title: `Finished, with ${listInProse(parts, parts.length)}.`,
      detail: 'Read the report before you merge.',
      actions: [
        ...(fixes > 0 ? [{ kind: 'fix' as const, label: 'Turn what is unmet into tasks' }] : []),
        { kind: 'open-report', label: 'Read the report' },
      ],
    }),
  ]
}
