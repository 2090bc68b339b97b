import type { ActionId } from '../../shared/actions.ts'
import { hasEnded, type RunView } from '../../shared/views/run.ts'
import { toast } from '../state/toasts.ts'
import { command } from '../state/use-command.ts'

export type RunDialogName = 'cancel' | 'replan' | 'settings' | 'delete'

export interface RunAction {
  id: ActionId
  perform: () => unknown
}

function when(applies: boolean, id: ActionId, perform: RunAction['perform']): RunAction[] {
  return applies ? [{ id, perform }] : []
}

/** What can be done to the run as it stands, in the groups of its menu. */
export function runActions(run: RunView, ask: (dialog: RunDialogName) => void): RunAction[][] {
  const { id: runId, status, first, archived } = run
  const ended = hasEnded(status)
  const broken = status === 'failed' || status === 'partial'
  const planning = status === 'planning' || status === 'review'
  const dispatched = run.tasks.length > 0 && !planning && status !== 'cancelled'
  const workLeft = run.tasks.some((task) => task.status !== 'landed')

  const groups = [
    [
      when(['planning', 'running', 'limited'].includes(status), 'run.pause', () =>
        command('run.pause', { runId }),
      ),
      when(broken || status === 'paused' || status === 'limited', 'run.resume', () =>
        command('run.resume', { runId }),
      ),
      when(!ended, first ? 'run.inTurn' : 'run.first', () =>
        command('run.first', { runId, first: !first }),
      ),
      when(dispatched && workLeft, 'run.replan', () => ask('replan')),
      when(dispatched && run.base.branch !== null, 'run.updateFromBase', () =>
        command('run.updateFromBase', { runId }),
      ),
    ],
    [
      when(true, 'run.settings', () => ask('settings')),
      when(true, 'run.export', () => exportRecord(runId)),
      when(ended, archived ? 'run.unarchive' : 'run.archive', () =>
        command('run.archive', { runId, archived: !archived }),
      ),
    ],
    [
      when(!ended, 'run.cancel', () => ask('cancel')),
      when(run.settled, 'run.delete', () => ask('delete')),
    ],
  ]
  return groups.map((group) => group.flat()).filter((group) => group.length > 0)
}

async function exportRecord(runId: string): Promise<void> {
  const record = await command('run.export', { runId })
  if (!record.ok) return
  const saved = await command('desktop.saveFile', { name: `${runId}.jsonl`, content: record.value })
  if (saved.ok && saved.value) toast(`Saved ${saved.value}`)
}
