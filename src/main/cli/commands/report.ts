import type { Command } from 'commander'
import { act } from '../act.ts'
import { EXIT } from '../exit-codes.ts'
import { follow } from '../follow.ts'
import { noWaitOption } from '../options.ts'
import { withRun } from '../session.ts'
import { showNextSteps } from '../show/next-steps.ts'
import { showReport } from '../show/report.ts'
import type { Terminal } from '../terminal.ts'
import { addDiffCommand } from './diff.ts'

export function addReportCommands(program: Command, terminal: Terminal): void {
  program
    .command('report <RUN>')
    .description('show what to read before merging, and the evidence')
    .option('--again', 'first ask for a new closing report, and wait for it')
    .action((prefix: string, { again }: { again?: boolean }) =>
      withRun(terminal, prefix, async (session, before) => {
        const runId = before.id
        if (again && before.report?.state !== 'working')
          await session.app.call('run.report', { runId })
        const run = again ? await follow(session, before) : before
        const report = await session.app.call('report.get', { runId })
        terminal.result({ id: runId, head: run.head, ...report }, [
          ...showReport(run.title, report),
          ...showNextSteps(run, `report ${runId}`),
        ])
        const isOld = run.report?.state === 'ready' && run.report.failure !== undefined
        return again && (isOld || report.closing.state !== 'current') ? EXIT.failed : EXIT.done
      }),
    )

  addDiffCommand(program, terminal)

  program
    .command('fix <RUN>')
    .description('turn what is unmet into tasks, and carry them out')
    .addOption(noWaitOption())
    .action((prefix: string, options: { wait: boolean }) =>
      act(terminal, prefix, options, ({ app }, { id }) => app.call('run.fix', { runId: id })),
    )
}
