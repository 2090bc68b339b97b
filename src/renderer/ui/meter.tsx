import type { ReactNode } from 'react'
import { cx } from './cx.ts'
import { TEXT_TONES, type Tone } from './tone.ts'

interface MeterProps {
  label: string
  percent: number
  tone?: Tone
  className?: string
}

export function Meter({ label, percent, tone = 'dim', className }: MeterProps): ReactNode {
  const shown = Math.min(100, Math.max(0, Math.round(percent)))
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuenow={shown}
      className={cx('h-1 overflow-hidden rounded-full bg-line', TEXT_TONES[tone], className)}
    >
      <div className="h-full bg-current" style={{ width: `${shown}%` }} />
    </div>
  )
}
