import { useState, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { CEILING_RULE, inDigits, parseTokens, rolesInWords } from '../../shared/views/tokens.ts'
import { formatTokens } from '../format/tokens.ts'
import { command } from '../state/use-command.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'

export function CeilingDialog({ run, onClose }: { run: RunView; onClose: () => void }): ReactNode {
  const [text, setText] = useState(formatTokens(2 * run.tokens))
  const maxTokens = parseTokens(text)
  const problem =
    maxTokens === null
      ? text.trim() !== '' && CEILING_RULE
      : maxTokens <= run.tokens && 'The run has used that many already.'
  const raise = async (): Promise<{ ok: boolean }> => {
    const reply = await command('run.configure', { runId: run.id, settings: { maxTokens } })
    return reply.ok ? command('run.resume', { runId: run.id }) : reply
  }
  return (
    <ConfirmDialog
      title="Raise the token ceiling"
      confirm="Raise and resume"
      disabled={problem !== false}
      onConfirm={raise}
      onClose={onClose}
    >
      <p>
        The run has used {inDigits(run.tokens)} tokens:{' '}
        {rolesInWords(run.tokensByRole, formatTokens)}.
      </p>
      <Field label="New ceiling for the whole run">
        <Input
          data-autofocus
          placeholder="None"
          aria-invalid={problem !== false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      {problem && <Problem message={problem} />}
    </ConfirmDialog>
  )
}
