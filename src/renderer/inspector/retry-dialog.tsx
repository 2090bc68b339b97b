import { useState, type ReactNode } from 'react'
import { agentSchema, PROVIDER_NAMES, providerSchema, splitAgent } from '../../shared/settings.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { command } from '../state/use-command.ts'
import { useDraft } from '../state/use-draft.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Field, Input, Textarea } from '../ui/fields.tsx'
import { Select } from '../ui/select.tsx'

const PROVIDERS = providerSchema.options.map((value) => ({ value, label: PROVIDER_NAMES[value] }))

interface RetryDialogProps {
  runId: string
  task: TaskView
  onClose: () => void
}

export function RetryDialog({ runId, task, onClose }: RetryDialogProps): ReactNode {
  const [note, setNote] = useDraft(runId, `note.${task.id}`, '')
  const usual = task.nextAgent ?? task.agent
  const [{ provider, model }, setAgent] = useState(splitAgent(usual))
  const agent = model ? `${provider}:${model}` : provider
  const valid = agentSchema.safeParse(agent).success

  async function retry(): Promise<{ ok: boolean }> {
    const reply = await command('task.retry', {
      runId,
      taskId: task.id,
      note: note.trim() || undefined,
      agent: agent === usual ? undefined : agent,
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
      <div className="grid grid-cols-2 gap-3">
        <Field label="Agent">
          <Select
            options={PROVIDERS}
            value={provider}
            onChange={(next) => setAgent({ provider: next, model: null })}
          />
        </Field>
        <Field label="Model" hint={!valid && 'A model’s name has no spaces and no leading dash.'}>
          <Input
            placeholder="The CLI’s default"
            aria-invalid={!valid}
            value={model ?? ''}
            onChange={(event) => setAgent({ provider, model: event.target.value.trim() })}
          />
        </Field>
      </div>
    </ConfirmDialog>
  )
}
