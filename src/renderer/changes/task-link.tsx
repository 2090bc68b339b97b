import type { ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { openTask } from '../state/store.ts'
import { StatusLabel } from '../ui/status.tsx'

/** The follow-up task that was made of a comment, a thread or a failed job, if there is one. */
export function TaskLink({ run, taskId }: { run: RunView; taskId: string | null }): ReactNode {
  const task = run.tasks.find(({ id }) => id === taskId)
  if (!task) return null
  return (
    <button
      type="button"
      className="flex self-start hover:underline"
      onClick={() => openTask(task.id)}
    >
      <StatusLabel status={task.status}>Follow-up task: {task.label}</StatusLabel>
    </button>
  )
}
