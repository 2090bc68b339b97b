import type { Command } from 'commander'
import type { RunView } from '../../../shared/views/run.ts'
import { undoOutlook, type UndoPreview } from '../../../shared/views/undo.ts'
import { count } from '../../../shared/wording.ts'
import { EXIT } from '../exit-codes.ts'
import { findTask } from '../find-task.ts'
import { followAndReport } from '../follow.ts'
import { noWaitOption } from '../options.ts'
import { confirm } from '../report.ts'
import { withRun } from '../session.ts'
import { type Line, section, table } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  wait: boolean
  yes?: boolean
  dryRun?: boolean
}

export function addUndoCommand(program: Command, terminal: Terminal): void {
  program
    .command('undo <RUN> <TASK>')
    .description('revert a landed task and what depends on it')
    .option('--dry-run', 'only show what would be reverted')
    .option('-y, --yes', 'do not ask; with no terminal it never does')
    .addOption(noWaitOption())
    .action((prefix: string, name: string, { wait, yes, dryRun }: Options) =>
      withRun(terminal, prefix, async (session, run) => {
        const { app } = session
        const place = { runId: run.id, taskId: findTask(run, name).id }
        const preview = await app.call('task.undoPreview', place)
        const shown = showPreview(preview, run)
        if (dryRun) {
          terminal.result(preview, shown)
          return EXIT.done
        }
        terminal.note([...shown, ''])
        // It only adds a commit, so a script needs no flag to go ahead.
        if (!yes && terminal.canAsk && !(await terminal.confirm('Go ahead?'))) {
          await confirm(session, run.id, 'Nothing was undone.')
          return EXIT.needsPerson
        }
        const { taskId } = await app.call('task.undo', place)
        if (!wait) {
          const text = `Recorded as ${taskId}. If nothing is driving the run: downbeat resume ${run.id}`
          await confirm(session, run.id, text)
          return EXIT.done
        }
        const code = await followAndReport(session, run)
        // A run that lacks a task is partial, and here that is what was asked for.
        const { status, tasks } = await app.call('run.get', { runId: run.id })
        const isDone =
          findTask({ ...run, tasks }, place.taskId).undone &&
          !tasks.some((task) => task.status === 'failed')
        return status === 'partial' && isDone ? EXIT.done : code
      }),
    )
}

function showPreview(preview: UndoPreview, run: RunView): Line[] {
  const rows = preview.reverts.map(({ id, title, files }) => [
    id,
    title,
    count(files.length, 'file'),
  ])
  const [own = [], ...dependents] = table(rows, '  ')
  return [
    ...section('Undoing reverts', [own]),
    ...section('And what depends on it', dependents),
    ...section(
      'These wait until it is retried',
      table(
        preview.holds.map(({ id, title }) => [id, title]),
        '  ',
      ),
    ),
    '',
    undoOutlook(preview, run),
  ].slice(1)
}
