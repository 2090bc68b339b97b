import type { Command } from 'commander'
import { followAndReport } from '../follow.ts'
import { versionOption } from '../options.ts'
import { withRun } from '../session.ts'
import type { Terminal } from '../terminal.ts'
import { showStart } from './run.ts'

export function addAgainCommand(program: Command, terminal: Terminal): void {
  program
    .command('again <RUN>')
    .description("start a new run, at review, from a run's plan")
    .addOption(versionOption('from an earlier version'))
    .action((prefix: string, { planVersion: version }: { planVersion?: number }) =>
      withRun(terminal, prefix, async (session, { id }) => {
        const { runId } = await session.app.call('run.again', { runId: id, version })
        const started = await session.app.call('run.get', { runId })
        terminal.note(showStart(started))
        return followAndReport(session, started)
      }),
    )
}
