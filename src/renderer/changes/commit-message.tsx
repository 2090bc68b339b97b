import { Pencil } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { CallOutput } from '../../shared/contract.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { useAction } from '../actions/use-action.ts'
import { command } from '../state/use-command.ts'
import { useDraft } from '../state/use-draft.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Field, Textarea } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { deliveryState } from './delivery-state.ts'

const VERBS = { merge: 'Merge', squash: 'Squash' }
type Method = keyof typeof VERBS

/** The subject that a merge would get, and the way to change it. */
export function CommitMessage({ run, disabled }: { run: RunView; disabled: boolean }): ReactNode {
  const [open, setOpen] = useState(false)
  const version = `${run.head} ${run.delivery?.state}`
  const { data } = useQuery('run.message', { runId: run.id }, version)
  useAction('changes.message', !disabled && data !== undefined && (() => setOpen(true)))
  const subject = visible((data?.own ?? data?.merge)?.split('\n')[0] ?? '')
  return (
    <div className="flex items-center gap-1.5">
      <p className="min-w-0 flex-1 truncate font-mono text-xs text-dim" title={subject}>
        {subject}
      </p>
      <Button
        variant="quiet"
        size="icon"
        aria-label="Edit the commit message"
        title="Edit the commit message"
        disabled={disabled || !data}
        onClick={() => setOpen(true)}
      >
        <Pencil />
      </Button>
      {open && data && <MessageDialog run={run} messages={data} onClose={() => setOpen(false)} />}
    </div>
  )
}

interface MessageDialogProps {
  run: RunView
  messages: CallOutput<'run.message'>
  onClose: () => void
}

function MessageDialog({ run, messages, onClose }: MessageDialogProps): ReactNode {
  const { id: runId, delivery } = run
  const [method, setMethod] = useState<Method>(delivery?.method === 'squash' ? 'squash' : 'merge')
  const [typed, setTyped] = useDraft<string | null>(runId, 'commit-message', null)
  const message = typed ?? messages.own ?? messages[method]
  const isProposed = message === messages[method]
  const choose = (next: Method): void => {
    if (isProposed && (typed ?? messages.own) !== null) setTyped(messages[next])
    setMethod(next)
  }
  const wasRefused =
    delivery?.state === 'refused' &&
    delivery.method !== 'pull-request' &&
    delivery.head === run.head
  const deliver = async (): Promise<{ ok: boolean }> => {
    const reply = await command('run.deliver', {
      runId,
      method,
      message: isProposed ? null : message,
    })
    if (reply.ok) setTyped(undefined)
    return reply
  }
  return (
    <ConfirmDialog
      title="Commit message"
      size="md"
      confirm={`${VERBS[method]} into ${deliveryState(run).target}`}
      disabled={message.trim() === ''}
      onConfirm={deliver}
      onClose={onClose}
    >
      {wasRefused && <Problem message={delivery.message} />}
      <div className="flex items-center justify-between">
        <Segmented
          label="Method"
          value={method}
          options={[
            { value: 'merge', label: VERBS.merge },
            { value: 'squash', label: VERBS.squash },
          ]}
          onChange={choose}
        />
        {!isProposed && (
          <Button variant="quiet" size="sm" onClick={() => setTyped(messages[method])}>
            Use the proposed message
          </Button>
        )}
      </div>
      <Field label="Message">
        <Textarea
          data-autofocus
          rows={10}
          className="font-mono text-sm"
          value={message}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </ConfirmDialog>
  )
}
