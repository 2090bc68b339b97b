import type { ReactNode } from 'react'
import type { TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { useAgentFields } from '../providers/agent-fields.tsx'
import { command } from '../state/use-command.ts'
import { useDraft } from '../state/use-draft.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Field, Textarea } from '../ui/fields.tsx'

interface RetryDialogProps {
  runId: string
  task: TaskView
  onClose: () => void
}

export function RetryDialog({ runId, task, onClose }: RetryDialogProps): ReactNode {
  const [note, setNote] = useDraft(runId, `note.${task.id}`, '')
  const { other: agent, valid, fields } = useAgentFields(task.nextAgent ?? task.agent)

  async function retry(): Promise<{ ok: boolean }> {
    const reply = await command('task.retry', {
      runId,
      taskId: task.id,
      note: note.trim() || undefined,
      agent,
    })
    if (reply.ok) setNote(undefined)
    return reply
  }

  return (
    <ConfirmDialog
      title={`Retry ${visible(task.title)}`}
      confirm="Retry task"
      disabled={!valid}
      onConfirm={retry}
      onClose={onClose}
    >
      <Field label="Note for the agent (optional)">
        <Textarea
          data-autofocus
          rows={4}
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
      </Field>
      {fields}
    </ConfirmDialog>
  )
}
