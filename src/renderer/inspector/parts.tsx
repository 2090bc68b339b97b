import type { ReactNode } from 'react'
import { visible } from '../../shared/visible.ts'

const MOST_LISTED = 100

/** A tab that is a column of captioned parts. */
export function Parts({ children }: { children: ReactNode }): ReactNode {
  return (
    <div
      tabIndex={0}
      className="flex min-h-0 flex-1 flex-col gap-3.5 overflow-y-auto px-4 py-3 -outline-offset-2 wrap-anywhere"
    >
      {children}
    </div>
  )
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  if (!children) return null
  return (
    <section>
      <h3 className="mb-1 caption">{title}</h3>
      {children}
    </section>
  )
}

export function literals(items: string[]): ReactNode {
  if (items.length === 0) return null
  return (
    <ul className="font-mono text-sm">
      {items.slice(0, MOST_LISTED).map((item, index) => (
        <li key={index}>{visible(item)}</li>
      ))}
      {items.length > MOST_LISTED && (
        <li className="font-sans text-dim">and {items.length - MOST_LISTED} more</li>
      )}
    </ul>
  )
}
