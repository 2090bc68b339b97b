import type { ComponentProps, ReactNode } from 'react'
import { cx } from './cx.ts'
import { TEXT_TONES, type Tone } from './tone.ts'

export function Chip({
  tone = 'dim',
  className,
  ...rest
}: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={cx(
        'inline-flex h-4.5 shrink-0 items-center gap-1 rounded border px-1.5 text-xs font-normal whitespace-nowrap',
        TEXT_TONES[tone],
        className,
      )}
      {...rest}
    />
  )
}
