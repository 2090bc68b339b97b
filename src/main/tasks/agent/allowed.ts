import { code } from '../../../shared/markdown.ts'
import { listInProse } from '../../../shared/wording.ts'
import { ownCommands } from '../../project/own-commands.ts'
import type { RunRow } from '../../store/rows/run.ts'

/** Claude itself keeps `mv` inside the worktree, and lets `mkdir`, `cp` and `rm` work there. */
const FOR_FILES = ['mv', 'git mv', 'git rm', 'chmod +x']

/** What Claude may run at the `edit` level, in the worktree at `root`. */
export function allowedCommands({ commands, settings }: RunRow, root: string): string[] {
  if (settings.permissions === 'full') return []
  const { setup, checks, quickChecks, allow, format, testCommand } = commands
  const forItsWork = [format, testCommand, testCommand?.split('{files}')[0]].flatMap(
    (command) => command?.trim() || [],
  )
  const named = [...setup, ...checks, ...quickChecks, ...forItsWork, ...allow]
  return [...named, ...FOR_FILES, ...ownCommands(root)]
}

/** The same in words, for an agent and for whoever plans its work. Empty if it may run anything. */
export function describeAllowed({ commands, settings }: RunRow, provider: string): string {
  if (settings.permissions !== 'edit' || provider !== 'claude') return ''
  const more = [...commands.setup, ...commands.allow].map(code)
  return [
    "Only these commands need no person's permission: the checks, exactly as written;",
    "the repository's own package scripts, make targets, files in `scripts/` and `bin/`, and installed binaries (`npx NAME`);",
    'read-only commands; and `mkdir`, `cp`, `rm`, `mv` with no options, `git mv`, `git rm` and `chmod +x` inside the working folder.',
    more.length > 0 && `What starts with ${listInProse(more, Infinity)} is allowed too.`,
    "Anything else needs permission, such as adding a package, `node -e`, a loop or `$(…)`, and so does writing a tool's own settings, such as `.npmrc`, `.husky/` or `.vscode/`.",
  ]
    .filter(Boolean)
    .join(' ')
}
