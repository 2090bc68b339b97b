import type { ReactNode } from 'react'

interface SectionProps {
  title: string
  /** Stands at the far end of the heading's line. */
  aside?: ReactNode
  children: ReactNode
}

export function Section({ title, aside, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <div className="flex items-center justify-between gap-2">
        <h2 className="caption">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  )
}
