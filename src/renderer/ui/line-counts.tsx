import type { ReactNode } from 'react'

/** "+31 −2". A zero is left out. */
export function LineCounts({ added, removed }: { added?: number; removed?: number }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-1.5 font-mono text-xs">
      {!!added && <span className="text-done">+{added.toLocaleString('en')}</span>}
      {!!removed && <span className="text-failed">−{removed.toLocaleString('en')}</span>}
    </span>
  )
}
