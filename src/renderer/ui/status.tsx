import type { ReactNode } from 'react'
import { needsPerson, type RunStatus, type RunSummary } from '../../shared/views/run.ts'
import type { CheckView, TaskStatus } from '../../shared/views/task.ts'
import { cx } from './cx.ts'
import { TEXT_TONES, type Tone } from './tone.ts'

const RING = 'M6 1.75a4.25 4.25 0 1 0 0 8.5 4.25 4.25 0 0 0 0-8.5'

/** Drawn, because fonts disagree about these characters. None moves: an idle window costs nothing. */
const GLYPHS = {
  queued: { tone: 'dim', stroke: RING, fill: '' },
  running: { tone: 'running', stroke: RING, fill: 'M6 1.75a4.25 4.25 0 0 0 0 8.5z' },
  limited: { tone: 'waiting', stroke: `${RING}M6 3.75V6.25h2`, fill: '' },
  attention: { tone: 'waiting', stroke: '', fill: 'M6 0l6 6-6 6-6-6z' },
  paused: { tone: 'waiting', stroke: '', fill: 'M2.5 2H5v8H2.5zM7 2h2.5v8H7z' },
  warning: { tone: 'waiting', stroke: 'M6 1.25l5 9.25H1zM6 5v2M6 8.7v.1', fill: '' },
  info: { tone: 'dim', stroke: `${RING}M6 5.9V8M6 4v.1`, fill: '' },
  done: { tone: 'done', stroke: 'M1.75 6.5l2.75 2.75 5.75-6.25', fill: '' },
  failed: { tone: 'failed', stroke: 'M2.5 2.5l7 7M9.5 2.5l-7 7', fill: '' },
  skipped: { tone: 'dim', stroke: `${RING}M3 9l6-6`, fill: '' },
} satisfies Record<string, { tone: Tone; stroke: string; fill: string }>

export type GlyphName = keyof typeof GLYPHS
type Status = RunStatus | TaskStatus | CheckView['result']

const STATUS_GLYPHS: Record<Status, GlyphName> = {
  queued: 'queued',
  planning: 'running',
  running: 'running',
  checking: 'running',
  repairing: 'running',
  landing: 'running',
  limited: 'limited',
  paused: 'paused',
  review: 'attention',
  'needs-human': 'attention',
  held: 'attention',
  done: 'done',
  landed: 'done',
  passed: 'done',
  partial: 'warning',
  flaky: 'warning',
  failed: 'failed',
  'timed-out': 'failed',
  skipped: 'skipped',
  cancelled: 'skipped',
  stopped: 'skipped',
}

export function toneOf(status: Status): Tone {
  return GLYPHS[STATUS_GLYPHS[status]].tone
}

interface GlyphProps {
  name: GlyphName
  /** For screen readers, where no word stands beside the glyph. */
  label?: string
  className?: string
}

export function Glyph({ name, label, className }: GlyphProps): ReactNode {
  const { tone, stroke, fill } = GLYPHS[name]
  return (
    <svg
      viewBox="0 0 12 12"
      role={label ? 'img' : undefined}
      aria-label={label}
      aria-hidden={!label}
      className={cx('inline-block size-3 shrink-0', TEXT_TONES[tone], className)}
    >
      <path
        d={stroke}
        fill="none"
        stroke="currentColor"
        strokeWidth={1.2}
        strokeLinecap="round"
        strokeLinejoin="round"
      />
      <path d={fill} fill="currentColor" />
    </svg>
  )
}

/** The glyph of a run's, a task's or a check's status. */
export function StatusIcon({
  status,
  ...rest
}: Omit<GlyphProps, 'name'> & { status: Status }): ReactNode {
  return <Glyph name={STATUS_GLYPHS[status]} {...rest} />
}

/** How a run stands, in a list of runs. */
export function RunGlyph({ run }: { run: RunSummary }): ReactNode {
  if (run.queued?.outlook === 'starts') return <Glyph name="queued" label="queued" />
  if (run.status === 'done' && run.digest?.need) return <Glyph name="warning" label="done" />
  return <StatusIcon status={needsPerson(run) ? 'needs-human' : run.status} label={run.status} />
}

/** Glyph and word in the status's colour. The word defaults to the status itself. */
export function StatusLabel({
  status,
  children,
}: {
  status: Status
  children?: ReactNode
}): ReactNode {
  return (
    <span
      className={cx('inline-flex min-w-0 items-center gap-1 text-sm', TEXT_TONES[toneOf(status)])}
    >
      <StatusIcon status={status} />
      <span className="truncate">{children ?? status.replace('-', ' ')}</span>
    </span>
  )
}
