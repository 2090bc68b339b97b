import type { ReactNode } from 'react'
import { FIXED_AT_START } from '../../shared/settings.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { listInProse, quoteTitle } from '../../shared/wording.ts'
import { CompareDialog } from '../fork/compare-dialog.tsx'
import { ForkDialog } from '../fork/fork-dialog.tsx'
import { StartDialog } from '../queue/start-dialog.tsx'
import { RunSettingsDialog } from '../settings/run-settings-dialog.tsx'
import { command } from '../state/use-command.ts'
import { useDraft } from '../state/use-draft.ts'
import { useQuery } from '../state/use-query.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Field, Textarea } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { Section } from '../ui/section.tsx'
import { CeilingDialog } from './ceiling-dialog.tsx'
import { RetargetDialog } from './retarget-dialog.tsx'
import type { RunDialogName } from './run-actions.ts'

interface Props {
  run: RunView
  onClose: () => void
}

const DIALOGS = {
  cancel: Cancel,
  replan: Replan,
  queue: StartDialog,
  ceiling: CeilingDialog,
  retarget: RetargetDialog,
  fork: ForkDialog,
  compare: CompareDialog,
  settings: Configure,
  delete: Delete,
}

export function RunDialog({ name, ...props }: Props & { name: RunDialogName }): ReactNode {
  const Dialog = DIALOGS[name]
  return <Dialog {...props} />
}

function Cancel({ run, onClose }: Props): ReactNode {
  return (
    <ConfirmDialog
      title="Cancel this run?"
      confirm="Cancel run"
      danger
      onConfirm={() => command('run.cancel', { runId: run.id })}
      onClose={onClose}
    >
      <p>
        Its agents and checks stop, and it cannot be resumed. Whatever has landed stays on{' '}
        <code className="text-sm">{run.branch}</code>.
      </p>
      <TakenOver run={run} />
    </ConfirmDialog>
  )
}

function Replan({ run, onClose }: Props): ReactNode {
  const [note, setNote] = useDraft(run.id, 'replan-note', '')
  const replan = async (): Promise<{ ok: boolean }> => {
    const reply = await command('run.replan', { runId: run.id, note: note.trim() || undefined })
    if (reply.ok) setNote(undefined)
    return reply
  }
  return (
    <ConfirmDialog
      title="Re-plan the remaining work"
      confirm="Re-plan"
      onConfirm={replan}
      onClose={onClose}
    >
      <p>
        What has landed is kept. The planner drafts the rest again, and you review its plan. If you
        reject it, the run goes on as it was.
      </p>
      <Field label="Note to the planner (optional)">
        <Textarea
          data-autofocus
          rows={4}
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
      </Field>
      <TakenOver run={run} />
    </ConfirmDialog>
  )
}

function TakenOver({ run }: Pick<Props, 'run'>): ReactNode {
  const theirs = run.tasks.filter(({ hold }) => hold?.kind === 'taken-over')
  if (theirs.length === 0) return null
  return (
    <p className="wrap-anywhere">
      You have taken over {visible(listInProse(theirs.map(quoteTitle)))}.{' '}
      {theirs.length === 1 ? 'Its worktree stays as it is' : 'Their worktrees stay as they are'}{' '}
      until you delete the run.
    </p>
  )
}

function Configure({ run, onClose }: Props): ReactNode {
  return (
    <RunSettingsDialog
      note="Changes are saved at once, and apply from the run’s next step."
      settings={run.settings}
      fixed={FIXED_AT_START}
      save={(settings) => command('run.configure', { runId: run.id, settings })}
      onClose={onClose}
    />
  )
}

function Delete({ run, onClose }: Props): ReactNode {
  const { data, error } = useQuery('run.deletion', { runId: run.id })
  return (
    <ConfirmDialog
      title="Delete this run?"
      confirm="Delete run"
      danger
      disabled={!data}
      onConfirm={() => command('run.delete', { runId: run.id })}
      onClose={onClose}
    >
      <p className="font-medium">{visible(run.title)}</p>
      {error && <Problem message={error} />}
      <Sentences title="What goes" sentences={data?.removes} />
      <Sentences title="What stays" sentences={data?.keeps} />
    </ConfirmDialog>
  )
}

function Sentences({ title, sentences }: { title: string; sentences?: string[] }): ReactNode {
  if (!sentences?.length) return null
  return (
    <Section title={title}>
      <ul className="flex list-disc flex-col gap-1 pl-4 marker:text-dim">
        {sentences.map((sentence) => (
          <li key={sentence}>{visible(sentence)}</li>
        ))}
      </ul>
    </Section>
  )
}
