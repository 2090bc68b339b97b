import type { Command } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import { tell } from '../act.ts'
import { EXIT } from '../exit-codes.ts'
import { followAndReport } from '../follow.ts'
import { wholeNumber } from '../options.ts'
import { readPlace } from '../read-place.ts'
import { withRun } from '../session.ts'
import { styled, table } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'

export function addRequestCommands(program: Command, terminal: Terminal): void {
  program
    .command('comment <RUN> <PATH:LINE> <TEXT...>')
    .description("comment on a line of the run's work")
    .action((prefix: string, place: string, words: string[]) =>
      tell(terminal, prefix, async ({ app }, run) => {
        const where = readPlace(place)
        const quoted = await app.call('comment.quote', { runId: run.id, ...where })
        const comment = { ...where, ...quoted, side: 'new' as const, text: words.join(' ') }
        await app.call('comment.add', { runId: run.id, comment })
        return `Noted. To have the comments addressed: downbeat request ${run.id}`
      }),
    )

  program
    .command('comments <RUN>')
    .description('show the comments that have not become tasks')
    .option('--drop <N>', 'remove comment N', wholeNumber(9999))
    .action((prefix: string, { drop }: { drop?: number }) =>
      withRun(terminal, prefix, async ({ app }, { id: runId }) => {
        const all = await app.call('diff.comments', { runId })
        const open = all.filter(({ taskId }) => taskId === null)
        if (drop !== undefined) {
          const [dropped] = open.splice(drop - 1, 1)
          if (!dropped) throw new InputError(`The run has no open comment ${drop}.`)
          await app.call('comment.remove', { runId, commentId: dropped.id })
        }
        const rows = open.map(({ path, line, text }, index) => [
          styled('dim', String(index + 1)),
          styled('cyan', `${path}:${line}`),
          text,
        ])
        terminal.result(open, rows.length > 0 ? table(rows) : ['The run has no open comments.'])
        return EXIT.done
      }),
    )

  program
    .command('request <RUN> [REQUIREMENT...]')
    .description('turn the comments, and these requirements, into tasks')
    .action((prefix: string, requirements: string[]) =>
      withRun(terminal, prefix, async (session, run) => {
        const { app } = session
        const { runId } = await app.call('run.requestChanges', { runId: run.id, requirements })
        if (runId === run.id) return followAndReport(session, run)
        terminal.note([`${run.id} was cancelled, so the new run ${runId} makes the changes.`])
        return followAndReport(session, await app.call('run.get', { runId }))
      }),
    )
}
