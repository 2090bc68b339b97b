import type { Commands } from '../../shared/views/repository.ts'

type Key = Exclude<keyof Commands, 'checkPaths'>

export const COMMAND_LISTS: { key: Key; label: string; hint: string }[] = [
  { key: 'setup', label: 'Set-up', hint: 'Prepares each worktree' },
  { key: 'checks', label: 'Checks', hint: 'Must pass before work lands' },
  { key: 'quickChecks', label: 'Quick checks', hint: 'Stand in at a task’s own gate' },
  { key: 'testCommand', label: 'Test command', hint: 'Runs the tests in {files}' },
  { key: 'tests', label: 'Test files', hint: 'Globs, in place of the usual names' },
  { key: 'format', label: 'Format', hint: 'Agents run it on their work' },
  { key: 'teardown', label: 'Teardown', hint: 'Ends what set-up started' },
  { key: 'env', label: 'Environment', hint: 'NAME=value, for agents and checks' },
  { key: 'allow', label: 'Allowed', hint: 'Command prefixes that agents may run' },
  { key: 'sandbox', label: 'Sandbox', hint: 'More folders to write, and hosts to reach' },
  { key: 'copy', label: 'Copied', hint: 'Globs of ignored files, such as .env' },
  { key: 'caches', label: 'Caches', hint: 'Build folders kept between checks' },
  { key: 'protect', label: 'Protected', hint: 'Globs that no task may change' },
]

/** The lists that were edited, as they were typed: one entry to a line. */
export type CommandEdits = Partial<Record<Key, string>>

export const textOf = (commands: Commands, key: Key): string =>
  (key === 'sandbox' ? Object.values(commands.sandbox) : [commands[key] ?? []]).flat().join('\n')

export function applyEdits(commands: Commands, edits: CommandEdits): Commands {
  const edited = { ...commands }
  for (const { key } of COMMAND_LISTS) {
    const lines = edits[key]?.split('\n').map((line) => line.trim())
    if (!lines) continue
    if (key === 'testCommand' || key === 'format')
      edited[key] = lines.filter(Boolean).join(' && ') || null
    else if (key === 'sandbox') {
      const { write = [], hosts = [] } = Object.groupBy(lines.filter(Boolean), (line) =>
        /^[~/.]/.test(line) ? 'write' : 'hosts',
      )
      edited[key] = { write, hosts }
    } else edited[key] = lines.filter(Boolean)
  }
  return edited
}
