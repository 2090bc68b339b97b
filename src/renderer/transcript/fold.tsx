import type { ComponentProps, ReactNode } from 'react'
import { visible } from '../../shared/visible.ts'

/** Which lines of a transcript are expanded. */
export interface Disclosure {
  /** The person's own choices, which override the default. */
  opened: ReadonlyMap<string, boolean>
  /** The event that a search has reached. Whatever holds it is open by default. */
  matchKey: string | null
  setOpen: (key: string, open: boolean) => void
}

interface FoldProps {
  icon: ReactNode
  title: ReactNode
  /** At the right end of the line: a duration, a count of lines. */
  aside?: ReactNode
  open: boolean
  onToggle: () => void
  children: ReactNode
}

/** One line that expands. */
export function Fold({ icon, title, aside, open, onToggle, children }: FoldProps): ReactNode {
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        className="-mx-1.5 flex h-6 w-[calc(100%+12px)] items-center gap-2 rounded px-1.5 text-left -outline-offset-2 hover:bg-line/40"
        onClick={onToggle}
      >
        <span className="flex w-3.5 shrink-0 justify-center text-dim [&>svg]:size-3">{icon}</span>
        <span className="min-w-0 flex-1 truncate">{title}</span>
        {aside && <span className="shrink-0 font-mono text-xs text-dim">{aside}</span>}
      </button>
      {open && <div className="pl-5.5">{children}</div>}
    </>
  )
}

/** What a command printed. A long one scrolls within its box. */
export function Output(props: ComponentProps<'pre'> & { text?: string }): ReactNode {
  const { text, children, ...rest } = props
  return (
    <pre
      tabIndex={0}
      className="my-1 max-h-72 overflow-y-auto rounded-lg border bg-card px-2.5 py-2 font-mono text-xs whitespace-pre-wrap text-dim -outline-offset-1 wrap-anywhere"
      {...rest}
    >
      {children ?? (visible(text ?? '').trimEnd() || 'No output.')}
    </pre>
  )
}
