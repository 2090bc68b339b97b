import type { ReactNode } from 'react'
import { visible } from '../../shared/visible.ts'
import { useNow } from '../state/use-now.ts'
import { useQuery } from '../state/use-query.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Problem } from '../ui/problem.tsx'

interface CheckOutputProps {
  title: string
  checkId: string
  running?: boolean
  onClose: () => void
}

export function CheckOutputDialog({
  title,
  checkId,
  running,
  onClose,
}: CheckOutputProps): ReactNode {
  const now = useNow(running ? 1000 : null)
  const { data, error } = useQuery('check.output', { checkId }, running ? now : null)
  return (
    <Dialog title={visible(title)} size="lg" onClose={onClose}>
      {error && <Problem message={error} />}
      {/* Reversed, so that it opens at its end, where the failure is. */}
      <div
        role="region"
        aria-label="Output"
        tabIndex={0}
        className="flex min-h-24 flex-col-reverse overflow-y-auto rounded-lg border bg-bg p-3"
      >
        <pre className="grow text-sm whitespace-pre-wrap">
          {data === '' ? 'The command has printed nothing.' : visible(data ?? '')}
        </pre>
      </div>
    </Dialog>
  )
}
