import type { Command } from 'commander'
import { dataFolder } from '../../app/data-folder.ts'
import { Interruption } from '../interruption.ts'
import { names, temporalAddress, wholeNumber } from '../options.ts'
import { styled } from '../show/text.ts'
import { timestamp } from '../show/time.ts'
import type { Terminal } from '../terminal.ts'

const help = `
The namespace, TLS and an API key are read from Temporal's TEMPORAL_ variables and profile file.
Whoever can start an activity in that namespace can run commands here, as this user.`

export function addWorkerCommand(program: Command, terminal: Terminal): void {
  program
    .command('worker')
    .description('run the checks that other machines send through Temporal')
    .requiredOption('--temporal <ADDRESS>', "the Temporal server's HOST:PORT", temporalAddress)
    .requiredOption('--repo <URL>', 'a git remote to serve; repeatable', names)
    .option('--slots <N>', 'the most checks at once', wholeNumber(64), 1)
    .addHelpText('after', help)
    .action(
      async ({ temporal, repo, slots }: { temporal: string; repo: string[]; slots: number }) => {
        const { serve } = await import('../../worker/serve.ts')
        await serve({
          temporal,
          slots,
          repos: repo,
          home: dataFolder(process.env),
          env: process.env,
          signal: new Interruption().signal,
          say: (text) => terminal.note([[styled('dim', `${timestamp(Date.now())}  `), text]]),
        })
        terminal.result({ stopped: true }, [])
      },
    )
}
