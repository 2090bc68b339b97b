import { type ReactNode, useState } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskAction, TaskDetail, TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { useAction } from '../actions/use-action.ts'
import { command } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { RetryDialog } from './retry-dialog.tsx'
import { UndoDialog } from './undo-dialog.tsx'

interface TaskActionsProps {
  run: RunView
  task: TaskView
  detail: TaskDetail
}

export function TaskActions({ run, task, detail }: TaskActionsProps): ReactNode {
  const [dialog, setDialog] = useState<'retry' | 'skip' | 'undo' | null>(null)
  const target = { runId: run.id, taskId: task.id }
  const can = (action: TaskAction): boolean => task.actions.includes(action)
  const started = detail.worktree !== null

  const open = started && (() => void command('desktop.openWorktree', target))
  const takeOver = can('takeOver') && (() => void command('task.takeOver', target))
  const stop = can('stop') && (() => void command('task.stop', target))
  const retry = can('retry') && (() => setDialog('retry'))
  const skip = can('skip') && (() => setDialog('skip'))
  const undo = task.canUndo && (() => setDialog('undo'))
  const handBack = can('handBack') && (() => void command('task.handBack', target))
  useAction('task.handBack', handBack)
  useAction('task.openWorktree', open)
  useAction('task.takeOver', takeOver)
  useAction('task.stop', stop)
  useAction('task.retry', retry)
  useAction('task.skip', skip)
  useAction('task.undo', undo)

  const buttons = {
    'Open worktree': open,
    'Take over': takeOver,
    // While it is held, its card has this button.
    'Hand back': !task.hold && handBack,
    Stop: stop,
    // An agent that waits in mid-turn has not stopped, and its card has the answers.
    Retry: !task.hold?.request?.until && retry,
    Skip: skip,
    Undo: undo,
  }
  const close = (): void => setDialog(null)
  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {Object.entries(buttons).map(
          ([label, onClick]) =>
            onClick && (
              <Button key={label} className="grow px-2!" onClick={onClick}>
                {label}
              </Button>
            ),
        )}
      </div>
      {dialog === 'retry' && <RetryDialog runId={run.id} task={task} onClose={close} />}
      {dialog === 'undo' && <UndoDialog run={run} task={task} onClose={close} />}
      {dialog === 'skip' && (
        <ConfirmDialog
          title={`Skip ${visible(task.title)}?`}
          confirm="Skip task"
          onConfirm={() => command('task.skip', target)}
          onClose={close}
        >
          <p>
            The run goes on without this task and without the tasks that depend on it. You can retry
            it later.
          </p>
          {can('handBack') && <p>The worktree that you took over stays as it is.</p>}
        </ConfirmDialog>
      )}
    </>
  )
}
