import type { ReactNode } from 'react'
import type { Span, TaskStatus, TaskView } from '../../shared/views/task.ts'
import { formatClock, formatDuration } from '../format/time.ts'
import { cx } from '../ui/cx.ts'
import { percentAt, type Scale } from './scale.ts'

type Kind = Span['kind'] | 'forecast'

/** Each kind has a shape or a pattern of its own as well as a colour. */
const KINDS: Record<Kind, { name: string; look: string }> = {
  work: { name: 'Work', look: 'h-3.5 bg-current' },
  check: { name: 'Checks', look: 'z-1 h-1.5 bg-current' },
  // A frame, since the checks run at the same time.
  review: {
    name: 'Review',
    look: 'h-3.5 border border-accent bg-[color-mix(in_srgb,var(--accent)_20%,var(--bg))]',
  },
  'failed-check': { name: 'Failed check', look: 'z-1 h-4.5 min-w-1.5 bg-failed' },
  repair: {
    name: 'Repair',
    look: 'h-3.5 border-2 border-current bg-[color-mix(in_srgb,currentColor_35%,var(--bg))]',
  },
  limit: {
    name: 'Limit',
    look: 'h-3.5 bg-bg bg-[repeating-linear-gradient(135deg,var(--waiting)_0_2px,transparent_2px_6px)]',
  },
  forecast: { name: 'Forecast', look: 'h-3.5 border border-dashed border-dim/70' },
}

const WORK_TONES: Partial<Record<TaskStatus, string>> = {
  landed: 'text-done',
  held: 'text-waiting',
  failed: 'text-dim',
  skipped: 'text-dim',
  cancelled: 'text-dim',
}

interface Bar {
  kind: Kind
  start: number
  end: number
}

function barsOf(spans: Span[], forecast: TaskView['forecast'], now: number): Bar[] {
  const resumes = Math.max(now, forecast?.start ?? now)
  const bars: Bar[] = spans.map(({ kind, start, end }) => ({
    kind,
    start,
    end: end ?? (kind === 'limit' ? resumes : now),
  }))
  if (forecast && forecast.end > resumes) {
    bars.push({ kind: 'forecast', start: resumes, end: forecast.end })
  }
  return bars
}

interface BarsProps {
  task: TaskView
  scale: Scale
  now: number
  /** False while nothing can be expected, because the run waits for a person or has ended. */
  forecast: boolean
}

export function Bars({ task, scale, now, forecast }: BarsProps): ReactNode {
  const bars = barsOf(task.spans, forecast ? task.forecast : null, now)
  const worked = bars.filter(({ kind }) => kind !== 'forecast')
  const from = percentAt(scale, worked[0]?.start ?? now)
  const to = percentAt(scale, worked.at(-1)?.start ?? now)
  return (
    <div
      aria-hidden
      className={cx(
        'relative isolate col-start-3 row-start-1 flex h-4.5 items-center',
        WORK_TONES[task.status] ?? 'text-running',
      )}
    >
      {/* Joins the bars across the waits for a turn at the checks or the merge queue. */}
      <span
        className="absolute h-px bg-edge"
        style={{ left: `${from}%`, width: `${to - from}%` }}
      />
      {bars.map(({ kind, start, end }, index) => {
        const left = percentAt(scale, start)
        return (
          <span
            key={index}
            data-span={kind}
            title={`${KINDS[kind].name}: ${formatDuration(end - start)} from ${formatClock(start)}`}
            className={cx('absolute min-w-0.75 rounded-[3px]', KINDS[kind].look)}
            style={{ left: `${left}%`, width: `calc(${percentAt(scale, end) - left}% - 1px)` }}
          />
        )
      })}
    </div>
  )
}

export function Legend({ forecast }: { forecast: boolean }): ReactNode {
  const kinds = Object.values(KINDS).filter((kind) => forecast || kind !== KINDS.forecast)
  return (
    <div aria-hidden className="flex shrink-0 flex-wrap gap-x-3 px-5 py-2 text-xs text-dim">
      {kinds.map(({ name, look }) => (
        <span key={name} className="flex items-center gap-1">
          <span className={cx('w-4 scale-75 rounded-[3px] text-running', look)} />
          {name}
        </span>
      ))}
    </div>
  )
}
