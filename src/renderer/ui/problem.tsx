import type { ReactNode } from 'react'
import { cx } from './cx.ts'
import { Sentence } from './sentence.tsx'
import { Glyph } from './status.tsx'

/** A refusal, beside the thing that was refused. */
export function Problem({
  message,
  className,
}: {
  message: string
  className?: string
}): ReactNode {
  return (
    <p role="alert" className={cx('flex min-w-0 gap-1.5 text-sm text-failed', className)}>
      <Glyph name="failed" className="mt-[3px]" />
      <span className="line-clamp-6 whitespace-pre-wrap wrap-anywhere">
        <Sentence text={message} />
      </span>
    </p>
  )
}
