import { extname, join, sep } from 'node:path'
import { inboxOf } from '../../process/inbox.ts'
import { termsOf } from '../../process/requests.ts'
import { shellWord } from '../../process/shell-word.ts'

type Hooks = Record<string, { hooks: { type: string; command: string; timeout?: number }[] }[]>

const HOOK = join(import.meta.dirname, `hook${extname(import.meta.filename)}`)
/** The hook gives up on a person by itself, well before Claude would give up on the hook. */
const SPARE_SECONDS = 120

/**
 * The `hooks` of Claude's settings, by which a call reads its inbox. They are lines for `sh`: on
 * Windows Claude runs them in the Git Bash that its Bash tool needs anyway.
 */
export function inboxHooks(dir: string, separator: string = sep): Hooks {
  const word = (path: string): string => shellWord(path.replaceAll(separator, '/'))
  const program = `ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= exec ${[process.execPath, HOOK, dir].map(word).join(' ')}`
  // This follows every tool call, so the shell alone finds out that no note waits.
  const command = `set -- ${word(inboxOf(dir))}/*.note; [ -e "$1" ] || exit 0; ${program}`
  const afterTool = [{ hooks: [{ type: 'command', command }] }]
  const timeout = termsOf(dir).patienceMs / 1000 + SPARE_SECONDS
  return {
    PermissionRequest: [{ hooks: [{ type: 'command', command: program, timeout }] }],
    PostToolUse: afterTool,
    PostToolUseFailure: afterTool,
  }
}
