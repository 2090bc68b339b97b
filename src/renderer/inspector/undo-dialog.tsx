import type { ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { undoOutlook } from '../../shared/views/undo.ts'
import { visible } from '../../shared/visible.ts'
import { count, quoteTitle } from '../../shared/wording.ts'
import { command } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Problem } from '../ui/problem.tsx'
import { Section } from '../ui/section.tsx'

interface UndoDialogProps {
  run: RunView
  task: TaskView
  onClose: () => void
}

export function UndoDialog({ run, task, onClose }: UndoDialogProps): ReactNode {
  const place = { runId: run.id, taskId: task.id }
  const { data, error } = useQuery('task.undoPreview', place, run.head)
  const reverts = data?.reverts ?? []
  return (
    <ConfirmDialog
      title={`Undo ${visible(quoteTitle(task))}?`}
      confirm={reverts.length > 1 ? `Undo ${reverts.length} tasks` : 'Undo task'}
      disabled={!data}
      onConfirm={() => command('task.undo', place)}
      onClose={onClose}
    >
      <p>
        One new commit takes the work off the branch, once it has passed the checks. No history is
        rewritten, and you can retry the task with a note.
      </p>
      {error && <Problem message={error} />}
      <Tasks title="Reverted" tasks={reverts.slice(0, 1)} />
      <Tasks title="And what depends on it" tasks={reverts.slice(1)} />
      <Tasks title="Waiting until it is retried" tasks={data?.holds ?? []} />
      {data && <p className="text-dim">{visible(undoOutlook(data, run))}</p>}
    </ConfirmDialog>
  )
}

interface TasksProps {
  title: string
  tasks: { id: string; title: string; files?: string[] }[]
}

function Tasks({ title, tasks }: TasksProps): ReactNode {
  if (tasks.length === 0) return null
  return (
    <Section title={title}>
      <ul className="flex flex-col divide-y rounded-lg border bg-card">
        {tasks.map(({ id, title, files }) => (
          <li key={id} className="flex justify-between gap-3 px-2.5 py-1.5">
            {visible(title)}
            {files && <span className="shrink-0 text-dim">{count(files.length, 'file')}</span>}
          </li>
        ))}
      </ul>
    </Section>
  )
}
