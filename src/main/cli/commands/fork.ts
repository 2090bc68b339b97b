import type { Command } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import { type Comparison, comparisonRows } from '../../../shared/views/fork.ts'
import { EXIT } from '../exit-codes.ts'
import { followAndReport } from '../follow.ts'
import { agentName, wholeNumber } from '../options.ts'
import { withRun } from '../session.ts'
import { type Line, section, styled, table } from '../show/text.ts'
import { duration } from '../show/time.ts'
import type { Terminal } from '../terminal.ts'
import { showStart } from './run.ts'

export function addForkCommands(program: Command, terminal: Terminal): void {
  program
    .command('fork <RUN>')
    .description('start a new run, at review, from before a wave')
    .requiredOption('--wave <N>', 'the first wave to do afresh', wholeNumber(9999))
    .option('--agent <PROVIDER[:MODEL]>', 'give its tasks to another agent', agentName)
    .action((prefix: string, { wave, agent }: { wave: number; agent?: string }) =>
      withRun(terminal, prefix, async (session, { id }) => {
        const { app } = session
        const { runId } = await app.call('run.fork', { runId: id, wave: wave - 1, agent })
        const started = await app.call('run.get', { runId })
        terminal.note(showStart(started))
        return followAndReport(session, started)
      }),
    )

  program
    .command('compare <RUN> [OTHER]')
    .description('compare a fork with its original, or any two runs')
    .action((prefix: string, other: string | undefined) =>
      withRun(terminal, prefix, async ({ app }, { id: runId, fork }) => {
        const otherId =
          other === undefined
            ? (await app.call('run.rivals', { runId })).find(({ relation }) => relation)?.id
            : (await app.call('run.find', { prefix: other })).runId
        if (otherId === undefined) {
          const why = fork
            ? `Its original, ${fork.of.id}, was deleted.`
            : `${runId} has no fork or original.`
          throw new InputError(`${why} Name the run to compare it with.`)
        }
        const comparison = await app.call('run.comparison', { runId, otherId })
        const { wave } = comparison
        terminal.result(
          { ...comparison, wave: wave === null ? null : wave + 1 },
          showComparison(comparison),
        )
        return EXIT.done
      }),
    )
}

function showComparison(comparison: Comparison): Line[] {
  const { sides, files } = comparison
  const [from, to] = sides
  const names = sides.map(({ id, relation }) =>
    styled('bold', relation ? `${id}, ${relation}` : id),
  )
  const tokens = (amount: number): string => amount.toLocaleString('en-US')
  const changes = files.map(({ path, added, removed }) => [path, `+${added}`, `-${removed}`])
  return [
    ...table([['', ...names], ...comparisonRows(comparison, { duration, tokens })]),
    ...section(`From ${from.id} to ${to.id}`, table(changes, '  ')),
    '',
    files.length > 0
      ? `As a patch: downbeat diff ${to.id} --against ${from.id}`
      : 'Their branches hold the same files.',
  ]
}
