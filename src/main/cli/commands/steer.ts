import { type Command, Option } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import { type ProviderId, providerSchema, splitAgent } from '../../../shared/settings.ts'
import type { App } from '../../app/app.ts'
import { act, tell } from '../act.ts'
import { follow } from '../follow.ts'
import {
  addWorkerOptions,
  agentsOption,
  ceilingOf,
  type MaxTokens,
  maxTokensOption,
  noWaitOption,
  type WorkerOptions,
  workerSettings,
} from '../options.ts'
import { resumeAll } from '../resume-all.ts'
import { withApp } from '../session.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  wait: boolean
}

interface ResumeOptions extends Options, WorkerOptions {
  all?: boolean
  dropFailingChecks?: boolean
  agents?: number
  maxTokens?: MaxTokens
}

export function addSteeringCommands(program: Command, terminal: Terminal): void {
  const resume = program
    .command('resume [RUN]')
    .description('go on with a run, and try a limited provider now')
    .addOption(
      new Option('--all', 'go on with every run, and the queue, until none can move').conflicts([
        'dropFailingChecks',
        'agents',
        'maxTokens',
        'temporal',
        'remote',
        'travel',
      ]),
    )
    .option('--drop-failing-checks', 'go on without the checks that fail on the base commit')
    .addOption(agentsOption('change the most agents at once'))
    .addOption(maxTokensOption('change the ceiling on tokens, or lift it with "none"'))
  addWorkerOptions(resume)
    .addOption(noWaitOption())
    .action((prefix: string | undefined, options: ResumeOptions) => {
      if ((prefix === undefined) !== (options.all === true))
        throw new InputError('Name one run, or give --all.')
      if (prefix === undefined) return withApp(terminal, (session) => resumeAll(session, options))
      return act(terminal, prefix, options, async ({ app }, { id: runId }) => {
        const { agents } = options
        const settings = {
          ...(agents && { agents }),
          ...ceilingOf(options.maxTokens),
          ...workerSettings(options),
        }
        if (Object.keys(settings).length > 0) await app.call('run.configure', { runId, settings })
        if (options.dropFailingChecks) await app.call('run.dropFailingChecks', { runId })
        else await resumeIfStopped(app, runId)
      })
    })

  program
    .command('pause <RUN>')
    .description("stop a run's agents until it is resumed")
    .action((prefix: string) =>
      tell(terminal, prefix, async (session, run) => {
        await session.app.call('run.pause', { runId: run.id })
        // Agents that a closed terminal left at work stop only once something drives the run.
        await follow(session, run)
        return `Paused. To go on: downbeat resume ${run.id}`
      }),
    )

  program
    .command('cancel <RUN>')
    .description('stop a run for good; what has landed stays on its branch')
    .action((prefix: string) =>
      tell(terminal, prefix, async (session, run) => {
        await session.app.call('run.cancel', { runId: run.id })
        const { head, base, branch } = await follow(session, run)
        return `Cancelled ${run.id}.${head === base.commit ? '' : ` What had landed is on ${branch}.`}`
      }),
    )

  program
    .command('replan <RUN> [NOTE...]')
    .description('plan the remaining work afresh, keeping what has landed')
    .addOption(noWaitOption())
    .action((prefix: string, words: string[], options: Options) =>
      act(terminal, prefix, options, ({ app }, { id }) =>
        app.call('run.replan', { runId: id, note: words.join(' ') || undefined }),
      ),
    )

  program
    .command('switch <RUN>')
    .description('continue on the other CLI')
    .addOption(
      new Option(
        '--from <PROVIDER>',
        'the one to leave; by default the one that is waited for',
      ).choices(providerSchema.options),
    )
    .addOption(noWaitOption())
    .action((prefix: string, options: Options & { from?: ProviderId }) =>
      act(terminal, prefix, options, ({ app }, run) => {
        const waitedFor = run.notices.find(({ provider }) => provider !== null)?.provider
        const from = options.from ?? waitedFor ?? splitAgent(run.settings.agent).provider
        return app.call('run.switchProvider', { runId: run.id, from })
      }),
    )

  program
    .command('archive <RUN>')
    .description('leave a run out of the list')
    .option('--off', 'list it again')
    .action((prefix: string, { off }: { off?: boolean }) =>
      tell(terminal, prefix, async ({ app }, { id }) => {
        await app.call('run.archive', { runId: id, archived: !off })
        return off ? `${id} is listed again.` : `Archived ${id}. To see it: downbeat list --all`
      }),
    )

  program
    .command('first <RUN>')
    .description('give this run free agents before older runs')
    .option('--off', 'let it take its turn again')
    .action((prefix: string, { off }: { off?: boolean }) =>
      tell(terminal, prefix, async ({ app }, { id }) => {
        await app.call('run.first', { runId: id, first: !off })
        return off ? `${id} takes its turn by age.` : `${id} gets free agents first.`
      }),
    )
}

/** A run with nothing to resume is only watched. Asking first could race with whoever drives it. */
async function resumeIfStopped(app: App, runId: string): Promise<void> {
  await app.call('run.resume', { runId }).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error
  })
}
