import type { ReactNode } from 'react'
import { type Concern, CONCERN_LABELS, isLack, type Verdict } from '../../shared/views/report.ts'
import { cx } from '../ui/cx.ts'
import { Glyph, type GlyphName } from '../ui/status.tsx'

export const VERDICTS: Record<Verdict, { glyph: GlyphName; text: string; fill: string }> = {
  met: { glyph: 'done', text: 'text-done', fill: 'bg-done' },
  unmet: { glyph: 'failed', text: 'text-failed', fill: 'bg-failed' },
  unverified: { glyph: 'warning', text: 'text-waiting', fill: 'bg-waiting' },
}

export function ConcernLabel({ concern }: { concern: Concern }): ReactNode {
  const { glyph, text } = VERDICTS[isLack(concern) ? 'unmet' : 'unverified']
  return (
    <span className={cx('flex h-4.75 shrink-0 items-center gap-1.5 text-sm font-medium', text)}>
      <Glyph name={glyph} />
      {CONCERN_LABELS[concern.kind]}
    </span>
  )
}
