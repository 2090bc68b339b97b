import type { ReactNode } from 'react'
import { isAtWork, type Span, type TaskDetail, type TaskView } from '../../shared/views/task.ts'
import { rolesInWords } from '../../shared/views/tokens.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { useNow } from '../state/use-now.ts'
import { Chip } from '../ui/chip.tsx'
import { EvidenceChip } from './evidence-chip.tsx'
import { Pipeline } from './pipeline.tsx'

/** A review runs beside the checks, and that time counts once. */
function timeWorked(spans: Span[], now: number): number {
  let [worked, reached] = [0, 0]
  for (const { start, end } of spans.filter(({ kind }) => kind !== 'limit')) {
    worked += Math.max(0, (end ?? now) - Math.max(start, reached))
    reached = Math.max(reached, end ?? now)
  }
  return worked
}

export function Header({ task, detail }: { task: TaskView; detail?: TaskDetail }): ReactNode {
  const now = useNow(isAtWork(task) ? 1000 : null)
  const worked = timeWorked(task.spans, now)
  const roles =
    task.tokensByRole.review > 0 ? ` (${rolesInWords(task.tokensByRole, formatTokens)})` : ''
  const facts =
    task.spans.length === 0
      ? [`Wave ${task.wave + 1}`, `size ${task.size}`, task.label]
      : [
          `Attempt ${task.attempt}`,
          formatDuration(worked),
          `${formatTokens(task.tokens)} tokens${roles}`,
        ]
  const title = visible(task.title)
  return (
    <div className="shrink-0 px-4 pt-4 pb-2">
      <div className="flex items-start justify-between gap-2">
        <h2 className="line-clamp-2 text-[14px] font-semibold wrap-anywhere" title={title}>
          {title}
        </h2>
        <Chip>{task.agent}</Chip>
      </div>
      <div className="mt-0.5 flex items-center justify-between gap-2">
        <p className="text-dim">{facts.join(' · ')}</p>
        <EvidenceChip evidence={task.evidence} />
      </div>
      {detail?.pipeline && <Pipeline machine={detail.pipeline} title={title} />}
    </div>
  )
}
