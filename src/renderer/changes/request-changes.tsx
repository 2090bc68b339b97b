import { useState, type ReactNode } from 'react'
import type { LineComment } from '../../shared/views/changes.ts'
import { nameOf, type Outcome } from '../../shared/views/report.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { useAction } from '../actions/use-action.ts'
import { selectRun } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { visiblePath } from './visible-path.ts'

interface RequestChangesProps {
  run: RunView
  /** Those that have not become tasks yet. */
  comments: LineComment[]
}

export function RequestChanges({ run, comments }: RequestChangesProps): ReactNode {
  const [open, setOpen] = useState(false)
  const doubts = (run.outcome?.requirements ?? []).filter(
    ({ verdict }) =>
      verdict === 'unmet' || (verdict === 'unverified' && run.outcome?.closing.state === 'current'),
  )
  const offered = comments.length + doubts.length > 0
  useAction('changes.request', offered && (() => setOpen(true)))
  return (
    <>
      {offered && <Button onClick={() => setOpen(true)}>Request changes…</Button>}
      {open && (
        <RequestDialog
          run={run}
          comments={comments}
          findings={doubts}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  )
}

interface RequestDialogProps extends RequestChangesProps {
  findings: Outcome['requirements']
  onClose: () => void
}

function RequestDialog(props: RequestDialogProps): ReactNode {
  const { run, comments, findings, onClose } = props
  const isCancelled = run.status === 'cancelled'
  // What a cancelled run left undone was given up on purpose.
  const [requirements, setRequirements] = useState(
    isCancelled ? [] : findings.filter(({ verdict }) => verdict === 'unmet').map(({ id }) => id),
  )
  const request = async (): Promise<{ ok: boolean }> => {
    const reply = await command('run.requestChanges', { runId: run.id, requirements })
    if (reply.ok && reply.value.runId !== run.id) selectRun(reply.value.runId)
    return reply
  }
  return (
    <ConfirmDialog
      title="Request changes"
      confirm={isCancelled ? 'Start a new run' : 'Start follow-up tasks'}
      disabled={comments.length + requirements.length === 0}
      onConfirm={request}
      onClose={onClose}
    >
      <p className="text-dim">
        {isCancelled
          ? 'This run was cancelled, so these become the tasks of a new one. It starts from what had landed on'
          : 'These become tasks that pass the same gate and land on'}{' '}
        <span className="font-mono text-sm">{run.branch}</span>.
      </p>
      {comments.length > 0 && (
        <section>
          <h3 className="mb-1 caption">{count(comments.length, 'comment')}</h3>
          <ul className="flex flex-col gap-1.5">
            {comments.map(({ id, path, line, text }) => (
              <li key={id}>
                <p className="font-mono text-xs text-dim">
                  {visiblePath(path)}:{line}
                </p>
                <p className="line-clamp-3">{visible(text)}</p>
              </li>
            ))}
          </ul>
        </section>
      )}
      {findings.length > 0 && (
        <section className="flex flex-col gap-1.5">
          <h3 className="caption">Requirements that the report doubts</h3>
          {findings.map(({ id, text, verdict, note }) => (
            <Checkbox
              key={id}
              label={visible(`${nameOf({ id, text })} (${verdict})`)}
              hint={visible(note)}
              checked={requirements.includes(id)}
              onChange={(checked) =>
                setRequirements(
                  checked ? [...requirements, id] : requirements.filter((each) => each !== id),
                )
              }
            />
          ))}
        </section>
      )}
    </ConfirmDialog>
  )
}
