import { resolve } from 'node:path'
import type { Command } from 'commander'
import { EXIT } from '../exit-codes.ts'
import { untilInterrupted, withApp } from '../session.ts'
import { listSettings, withSetting } from '../settings-keys.ts'
import { quotaSentences } from '../show/quota.ts'
import { showFindings } from '../show/run.ts'
import { table } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'

export function addSetUpCommands(program: Command, terminal: Terminal): void {
  program
    .command('doctor')
    .description("check the CLIs, and prove the repository's set-up and checks")
    .option('--repo <DIR>', 'the repository', '.')
    .action(({ repo }: { repo: string }) =>
      withApp(terminal, async (session) => {
        terminal.live(['Running set-up and checks in a fresh worktree…'])
        const findings = await untilInterrupted(
          session,
          session.app.call('repo.doctor', { path: resolve(repo) }),
        )
        const quota = quotaSentences(await session.app.call('providers.get', {}), Date.now())
        findings.push(...quota.map((text) => ({ level: 'info' as const, text })))
        terminal.result(findings, showFindings(findings))
        return findings.some(({ level }) => level === 'error') ? EXIT.failed : EXIT.done
      }),
    )

  program
    .command('settings [KEY] [VALUE]')
    .description('show the settings, or change one')
    .addHelpText(
      'after',
      '\nExamples:\n  downbeat settings run.agent codex\n  downbeat settings billing.claude.allowApiKey true',
    )
    .action((key: string | undefined, value: string | undefined) =>
      withApp(terminal, async ({ app }) => {
        let { settings } = await app.call('overview', {})
        if (key !== undefined && value !== undefined) {
          settings = await app.call('settings.update', { patch: withSetting(settings, key, value) })
        }
        const entries = listSettings(settings, key)
        terminal.result(
          Object.fromEntries(entries),
          table(entries.map(([name, now]) => [name, JSON.stringify(now)])),
        )
        return EXIT.done
      }),
    )
}
