import type { ReactNode } from 'react'
import { Button } from './button.tsx'
import { Glyph } from './status.tsx'

const CENTRED = 'flex h-full flex-1 flex-col items-center justify-center gap-1.5 p-8 text-center'

interface EmptyProps {
  title: string
  children?: ReactNode
  /** A button for the obvious next step. */
  action?: ReactNode
}

export function Empty({ title, children, action }: EmptyProps): ReactNode {
  return (
    <div className={CENTRED}>
      <p className="font-medium">{title}</p>
      {children && <div className="max-w-sm text-dim">{children}</div>}
      {action && <div className="mt-2 flex gap-2">{action}</div>}
    </div>
  )
}

/** Fades in late, so that a quick answer shows no flicker. */
export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div
      role="status"
      className={`${CENTRED} text-dim transition-opacity delay-200 starting:opacity-0`}
    >
      {label}
    </div>
  )
}

interface ErrorStateProps {
  title?: string
  message: string
  onRetry?: () => void
}

export function ErrorState({
  title = 'This could not be shown',
  message,
  onRetry,
}: ErrorStateProps): ReactNode {
  return (
    <div role="alert" className={CENTRED}>
      <p className="flex items-center gap-1.5 font-medium">
        <Glyph name="failed" />
        {title}
      </p>
      <p className="max-w-md whitespace-pre-wrap text-dim wrap-anywhere">{message}</p>
      {onRetry && (
        <Button className="mt-2" onClick={onRetry}>
          Try again
        </Button>
      )}
    </div>
  )
}
