import type { ReactNode } from 'react'
import { code } from '../../shared/markdown.ts'
import type { PermissionRequest as Request } from '../../shared/views/permission.ts'
import { visible } from '../../shared/visible.ts'
import { formatUntil } from '../format/time.ts'
import { useCommand } from '../state/use-command.ts'
import { useNow } from '../state/use-now.ts'
import { Button } from '../ui/button.tsx'
import { Sentence } from '../ui/sentence.tsx'

interface PermissionRequestProps {
  target: { runId: string; taskId: string }
  request: Request
}

/** All of what an agent asks for, and the three answers. */
export function PermissionRequest({ target, request }: PermissionRequestProps): ReactNode {
  const { id: requestId, prefixes, until } = request
  const [allow, allowing] = useCommand('task.allow')
  const [deny, denying] = useCommand('task.deny')
  const now = useNow(until === null ? null : 1000)
  const busy = allowing || denying
  const scope =
    prefixes.length > 0
      ? `“For the run” allows ${prefixes.map(code).join(', ')} with any arguments.`
      : '“For the run” allows exactly this.'
  return (
    <>
      <pre
        tabIndex={0}
        className="max-h-32 overflow-y-auto rounded-md border px-2 py-1.5 font-mono text-xs whitespace-pre-wrap wrap-anywhere"
      >
        {visible(request.target)}
      </pre>
      <p className="text-sm text-dim wrap-anywhere">
        <Sentence text={scope} />{' '}
        {until === null ? (
          'The task is parked. An answer resumes its session.'
        ) : (
          <span role="timer" className="tabular-nums">
            With no answer the task is parked {formatUntil(until, now)}.
          </span>
        )}
      </p>
      <div
        className="flex flex-wrap justify-end gap-1.5 *:px-2!"
        // The second half of a double click could answer the next request unread.
        onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      >
        <Button disabled={busy} onClick={() => void deny({ ...target, requestId })}>
          Deny
        </Button>
        <Button
          disabled={busy}
          onClick={() => void allow({ ...target, requestId, commands: prefixes })}
        >
          Allow for the run
        </Button>
        <Button
          variant="primary"
          disabled={busy}
          onClick={() => void allow({ ...target, requestId, commands: [], once: true })}
        >
          Allow once
        </Button>
      </div>
    </>
  )
}
