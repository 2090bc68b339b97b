import type { Command } from 'commander'
import { ROUNDS } from '../../../shared/views/pull-request.ts'
import { hasEnded, type RunView } from '../../../shared/views/run.ts'
import { EXIT, exitCodeFor } from '../exit-codes.ts'
import { follow } from '../follow.ts'
import { wholeNumber } from '../options.ts'
import { confirm, report } from '../report.ts'
import { type Session, withRun } from '../session.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  once?: boolean
  rounds?: number
  take?: string
  stop?: boolean
}

export function addFollowCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('follow <RUN>')
    .description("turn the pull request's failures and review threads into tasks")
  const option = command.createOption.bind(command)
  command
    .option('--once', 'look once, and push what comes of it')
    .addOption(
      option('--rounds <N>', `end after so many rounds of tasks (${ROUNDS.usual})`)
        .argParser(wholeNumber(ROUNDS.most))
        .conflicts('once'),
    )
    .addOption(
      option(
        '--take <URL>',
        'make a task of the thread with this comment, whoever wrote it',
      ).conflicts('rounds'),
    )
    .addOption(option('--stop', 'stop following').conflicts(['once', 'rounds', 'take']))
    .action((prefix: string, { once, rounds, take, stop }: Options) =>
      withRun(terminal, prefix, async (session, run) => {
        const { app } = session
        const runId = run.id
        if (stop) {
          await app.call('run.unfollow', { runId })
          await confirm(session, runId, 'The pull request is no longer followed.')
          return EXIT.done
        }
        if (take) await app.call('run.takeThread', { runId, upTo: take })
        else await app.call('run.follow', { runId, once, rounds })
        return stayWithPullRequest(session, run, once === true || take !== undefined)
      }),
    )
}

/** Drives the run while its pull request is followed, or until a person is needed. */
export async function stayWithPullRequest(
  session: Session,
  from: RunView,
  once = false,
): Promise<number> {
  const run = await follow(session, from, {
    until: ({ status, wakesAt }) => once || wakesAt === null || !hasEnded(status),
    toGoOn: `follow ${from.id}`,
  })
  session.terminal.note([''])
  await report(session, run)
  const hasFailed = run.pullRequest?.failed || run.pullRequest?.state === 'closed'
  return hasFailed && hasEnded(run.status) ? EXIT.failed : exitCodeFor(run.status)
}
