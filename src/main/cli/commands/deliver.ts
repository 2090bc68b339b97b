import type { Command } from 'commander'
import { describeOutlook, KEEPS_ITS_BASE } from '../../../shared/views/outlook.ts'
import { act } from '../act.ts'
import { messageOption, showRefusedMessage } from '../commit-message.ts'
import { EXIT } from '../exit-codes.ts'
import { follow } from '../follow.ts'
import { noWaitOption } from '../options.ts'
import { confirm } from '../report.ts'
import { withRun } from '../session.ts'
import { runJson } from '../run-json.ts'
import { showNextSteps } from '../show/next-steps.ts'
import { showOutput } from '../show/task.ts'
import { bullets, paragraph, section, styled } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'
import { addFollowCommand, stayWithPullRequest } from './follow.ts'

const methods = [
  ['merge', 'merge', "merge the run's branch into its base branch"],
  ['squash', 'squash', 'the same, as one commit'],
  ['pr', 'pull-request', 'push the branch and open a pull request with gh'],
] as const

export function addDeliveryCommands(program: Command, terminal: Terminal): void {
  for (const [word, method, description] of methods) {
    const command = program.command(`${word} <RUN>`).description(description)
    if (method === 'pull-request') command.option('--follow', 'then follow it, as "follow" does')
    else command.addOption(messageOption())
    command.action((prefix: string, options: { follow?: boolean; message?: string }) =>
      withRun(terminal, prefix, async (session, before) => {
        await session.app.call('run.deliver', {
          runId: before.id,
          method,
          message: options.message,
        })
        const run = await follow(session, before)
        const { state, message = '', url } = run.delivery ?? {}
        const lines = [...paragraph(message), ...(url && !message.includes(url) ? [url] : [])]
        if (state === 'delivered' && options.follow) {
          terminal.note(lines)
          await session.app.call('run.follow', { runId: run.id })
          return stayWithPullRequest(session, run)
        }
        const checkId = run.delivery?.checkId
        if (state !== 'delivered')
          terminal.note([
            [styled('red', 'Not delivered.')],
            ...lines,
            ...showOutput(checkId ? await session.app.call('check.output', { checkId }) : ''),
            ...(run.delivery?.needsUpdate || !run.outlook || run.outlook.state === 'missing'
              ? showNextSteps(run)
              : []),
            ...(await showRefusedMessage(session.app, run)),
          ])
        terminal.result(await runJson(session.app, run.id), state === 'delivered' ? lines : [])
        return state === 'delivered' ? EXIT.done : EXIT.failed
      }),
    )
  }

  addFollowCommand(program, terminal)

  program
    .command('update <RUN>')
    .description("merge a base that has moved into the run's branch, and check")
    .addOption(noWaitOption())
    .action((prefix: string, options: { wait: boolean }) =>
      act(terminal, prefix, options, ({ app }, { id }) =>
        app.call('run.updateFromBase', { runId: id }),
      ),
    )

  program
    .command('retarget <RUN> <BRANCH>')
    .description('change the branch that the run is delivered to')
    .action((prefix: string, branch: string) =>
      withRun(terminal, prefix, async (session, { id: runId }) => {
        await session.app.call('run.retarget', { runId, branch })
        const { outlook, pullRequest } = await session.app.call('run.get', { runId })
        const lines = [
          `${runId} is now aimed at ${branch}.`,
          outlook && describeOutlook(outlook, branch),
          pullRequest?.state === 'open' && KEEPS_ITS_BASE,
        ]
        await confirm(session, runId, lines.filter(Boolean).join('\n'))
        return EXIT.done
      }),
    )

  program
    .command('delete <RUN>')
    .description('delete a run, after saying what goes with it')
    .option('-y, --yes', 'do not ask')
    .action((prefix: string, { yes }: { yes?: boolean }) =>
      withRun(terminal, prefix, async ({ app }, { id }) => {
        const { removes, keeps } = await app.call('run.deletion', { runId: id })
        terminal.note(
          [
            ...section('Deleting removes', bullets(removes)),
            ...section('It keeps', bullets(keeps)),
            '',
          ].slice(1),
        )
        const deleted = yes ?? (await terminal.confirm(`Delete ${id}?`))
        if (deleted) await app.call('run.delete', { runId: id })
        terminal.result({ id, deleted, removes, keeps }, [
          deleted
            ? `Deleted ${id}.`
            : `Nothing was deleted. To go ahead: downbeat delete ${id} --yes`,
        ])
        return deleted ? EXIT.done : EXIT.needsPerson
      }),
    )
}
