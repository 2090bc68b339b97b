import type { Command } from 'commander'
import { wentWrong } from '../../../shared/views/task.ts'
import { count } from '../../../shared/wording.ts'
import { EXIT } from '../exit-codes.ts'
import { findTask } from '../find-task.ts'
import { report } from '../report.ts'
import { runJson } from '../run-json.ts'
import { withApp, withRun } from '../session.ts'
import { showMorning } from '../show/morning.ts'
import { showQuota } from '../show/quota.ts'
import { showRuns } from '../show/run.ts'
import { showOutput, showTask } from '../show/task.ts'
import { styled, table } from '../show/text.ts'
import { timestamp } from '../show/time.ts'
import type { Terminal } from '../terminal.ts'

export function addQueryCommands(program: Command, terminal: Terminal): void {
  program
    .command('list [WORDS...]')
    .description('show what needs you and every run, or those with these words')
    .option('--all', 'archived ones too')
    .action((words: string[], { all }: { all?: boolean }) =>
      withApp(terminal, async ({ app }) => {
        const { left } = await app.call('runs.compare', {})
        const overview = await app.call('overview', {})
        const query = words.join(' ')
        const found = query ? new Set(await app.call('run.search', { query })) : null
        const runs = overview.runs.filter(
          ({ id, archived }) => found?.has(id) ?? (all || !archived),
        )
        const views = program.getOptionValue('json')
          ? await Promise.all(runs.map(({ id }) => runJson(app, id)))
          : []
        if (left > 0 && views.length === 0)
          terminal.note([
            `${count(left, 'older run')} may have been merged or undone. Each list checks more.`,
          ])
        if (found) {
          terminal.result(views, runs.length > 0 ? showRuns(runs, Date.now()) : ['No run matches.'])
          return EXIT.done
        }
        const quota = showQuota(await app.call('providers.get', {}), Date.now())
        const morning = showMorning(overview, app.undriven().length, Date.now())
        terminal.result(views, [...morning, ...showRuns(runs, Date.now()), ...quota])
        return EXIT.done
      }),
    )

  program
    .command('status <RUN> [TASK]')
    .description('show where a run or a task stands, and what to do next')
    .action((prefix: string, name: string | undefined) =>
      withRun(terminal, prefix, async (session, run) => {
        if (name === undefined) {
          await report(session, run)
          return EXIT.done
        }
        const task = findTask(run, name)
        const detail = await session.app.call('task.get', { runId: run.id, taskId: task.id })
        const telling = detail.checks.findLast(
          (check) => wentWrong(check) || check.result === 'running',
        )
        const output =
          telling && task.status !== 'landed'
            ? await session.app.call('check.output', { checkId: telling.id })
            : ''
        const call = detail.calls.at(-1)
        const log = call ? await session.app.call('call.log', { callId: call.id }) : null
        terminal.result({ ...task, ...detail, log }, [
          ...showTask(task, detail, log),
          ...showOutput(output),
        ])
        return EXIT.done
      }),
    )

  program
    .command('log <RUN> [TASK]')
    .description('show what happened, and who decided it')
    .action((prefix: string, name: string | undefined) =>
      withRun(terminal, prefix, async ({ app }, run) => {
        const only = name === undefined ? undefined : findTask(run, name).id
        const history = await app.call('run.history', { runId: run.id })
        const entries = history
          .filter(({ taskId }) => only === undefined || taskId === only)
          .toSorted((a, b) => a.at - b.at)
        const rows = entries.map(({ at, actor, taskId, text }) => [
          styled('dim', timestamp(at)),
          actor,
          styled('cyan', taskId ?? ''),
          text,
        ])
        terminal.result(entries, table(rows))
        return EXIT.done
      }),
    )

  program
    .command('export <RUN>')
    .description("print a run's record as JSON Lines, for a bug report")
    .action((prefix: string) =>
      withRun(terminal, prefix, async ({ app }, run) => {
        const record = await app.call('run.export', { runId: run.id })
        const rows = record.split('\n').filter((line) => line !== '')
        terminal.document(
          rows.map((line): unknown => JSON.parse(line)),
          record,
        )
        return EXIT.done
      }),
    )
}
