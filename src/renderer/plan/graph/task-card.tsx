import { memo, type ComponentProps, type ReactNode } from 'react'
import type { PlanTask } from '../../../shared/plan/schema.ts'
import { visible } from '../../../shared/visible.ts'
import { Chip } from '../../ui/chip.tsx'
import { cx } from '../../ui/cx.ts'
import type { Tone } from '../../ui/tone.ts'

/** What a screen adds to a task's card. It never changes the card's size or place. */
export interface Decoration {
  /** Shown in the bottom right corner, such as a `StatusLabel` or a `Chip`. */
  badge?: ReactNode
  /** Sits on the bottom border. */
  mark?: ReactNode
  /** Stands for the badge in the overview, which has room for one character. */
  glyph?: ReactNode
  /** Colours the border. */
  tone?: Tone
  /** In place of the agent that the plan gives. */
  agent?: string
}

const BORDERS: Record<Tone, string> = {
  dim: 'hover:border-edge',
  accent: 'border-accent',
  running: 'border-running',
  done: 'border-done/50',
  waiting: 'border-waiting',
  failed: 'border-failed',
}

const ON_BORDER = 'absolute right-2 -bottom-2.75 flex max-w-[90%] gap-1 rounded bg-card'

interface TaskCardProps extends ComponentProps<'button'> {
  task: PlanTask
  wave: number
  agent: string
  critical: boolean
  selected: boolean
  compact: boolean
  decoration: Decoration
}

export function TaskCard({
  task,
  wave,
  agent,
  critical,
  selected,
  compact,
  decoration,
  ...rest
}: TaskCardProps): ReactNode {
  const { badge, mark, tone = critical ? 'accent' : 'dim' } = decoration
  const title = visible(task.title) || 'Untitled task'
  return (
    <button
      type="button"
      aria-pressed={selected}
      title={title}
      className={cx(
        'relative flex size-full scroll-m-12 rounded-lg border px-2.5 text-left outline-offset-2 select-none',
        compact ? 'items-center gap-1.5' : 'flex-col py-2',
        BORDERS[selected ? 'accent' : tone],
        selected
          ? 'bg-[color-mix(in_srgb,var(--accent)_9%,var(--card))] ring-[1.5px] ring-accent'
          : 'bg-card',
      )}
      {...rest}
    >
      <span
        className={cx(
          'line-clamp-2 font-medium wrap-anywhere',
          compact ? 'flex-1 text-sm leading-3.75' : 'shrink-0 leading-4.25',
        )}
      >
        {title}
      </span>
      <span className="sr-only">
        , wave {wave + 1}
        {critical && ', on the critical path'},
      </span>
      {compact ? (
        <>
          <Chip>{task.size}</Chip>
          {badge && (
            <span className={ON_BORDER}>
              {mark}
              {badge}
            </span>
          )}
        </>
      ) : (
        <Details task={task} agent={decoration.agent ?? task.agent ?? agent} badge={badge} />
      )}
      {!compact && mark && <span className={ON_BORDER}>{mark}</span>}
    </button>
  )
}

const Details = memo(function Details({
  task,
  agent,
  badge,
}: {
  task: PlanTask
  agent: string
  badge: ReactNode
}): ReactNode {
  const [file, ...moreFiles] = task.writes
  return (
    <>
      {file && (
        <span className="mt-0.5 flex w-full gap-1.5 font-mono text-xs text-dim">
          {/* The end of a path says most, so it is the start that gives way. */}
          <span dir="rtl" className="truncate">
            <bdi>{visible(file)}</bdi>
          </span>
          {moreFiles.length > 0 && <span>+{moreFiles.length}</span>}
        </span>
      )}
      <span className="mt-auto flex w-full items-center gap-1">
        <Chip>{task.size}</Chip>
        {/* The agent drops out of sight, whole, when the badge needs its room. */}
        <span className="flex h-4.5 min-w-0 flex-1 flex-wrap overflow-hidden before:h-full before:w-0">
          <Chip>{agent.replace(/^\w+:(?=.)/, '')}</Chip>
        </span>
        <span className="flex min-w-0 gap-1">{badge}</span>
      </span>
    </>
  )
})

export function RemovedCard({ task }: { task: PlanTask }): ReactNode {
  return (
    <div className="flex h-11.5 items-center rounded-lg border border-dashed border-edge bg-bg px-2.5 relative">
      <s className="line-clamp-2 text-sm leading-3.75 text-dim wrap-anywhere">
        {visible(task.title)}
      </s>
      <span className={ON_BORDER}>
        <Chip tone="waiting">removed</Chip>
      </span>
    </div>
  )
}
