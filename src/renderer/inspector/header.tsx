import type { ReactNode } from 'react'
import { isAtWork, type TaskDetail, type TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { useNow } from '../state/use-now.ts'
import { Chip } from '../ui/chip.tsx'
import { Pipeline } from './pipeline.tsx'

export function Header({ task, detail }: { task: TaskView; detail?: TaskDetail }): ReactNode {
  const now = useNow(isAtWork(task) ? 1000 : null)
  const worked = task.spans
    .filter((span) => span.kind !== 'limit')
    .reduce((sum, span) => sum + Math.max(0, (span.end ?? now) - span.start), 0)
  const facts =
    task.spans.length === 0
      ? [`Wave ${task.wave + 1}`, `size ${task.size}`, task.label]
      : [`Attempt ${task.attempt}`, formatDuration(worked), `${formatTokens(task.tokens)} tokens`]
  const title = visible(task.title)
  return (
    <div className="shrink-0 px-4 pt-4 pb-2">
      <div className="flex items-start justify-between gap-2">
        <h2 className="line-clamp-2 text-[14px] font-semibold wrap-anywhere" title={title}>
          {title}
        </h2>
        <Chip>{task.agent}</Chip>
      </div>
      <p className="text-dim">{facts.join(' · ')}</p>
      {detail?.pipeline && <Pipeline machine={detail.pipeline} title={title} />}
    </div>
  )
}
