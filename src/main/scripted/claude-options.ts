import type { Hooks } from './claude-hooks.ts'
import { readFlags, type FlagTable } from './flags.ts'
import { isUuid } from './sessions.ts'

export interface ClaudeOptions {
  session: string
  resume: boolean
  prompt: string | undefined
  model: string
  permissionMode: string
  tools: string[]
  partialMessages: boolean
  hooks: Hooks
  /** What stands between the brackets of each `Bash(…)` that is allowed. */
  allowedCommands: string[]
}

const FLAGS: FlagTable = {
  '--print': 'switch',
  '--verbose': 'switch',
  '--include-partial-messages': 'switch',
  '--strict-mcp-config': 'switch',
  '--disable-slash-commands': 'switch',
  '--output-format': 'value',
  '--permission-mode': 'value',
  '--permission-prompts': 'value',
  '--setting-sources': 'value',
  '--settings': 'value',
  '--json-schema': 'value',
  '--model': 'value',
  '--effort': 'value',
  '--session-id': 'value',
  '--resume': 'value',
  '--append-system-prompt': 'value',
  '--append-system-prompt-file': 'value',
  '--tools': 'list',
  '--allowedTools': 'list',
  '--disallowedTools': 'list',
  '--mcp-config': 'list',
  '--add-dir': 'list',
}

const ALIASES = {
  '-p': '--print',
  '-r': '--resume',
  '--allowed-tools': '--allowedTools',
  '--disallowed-tools': '--disallowedTools',
}

const TOOLS = ['Bash', 'Edit', 'Glob', 'Grep', 'Read', 'Write']

/** The errors are worded as the real CLI words them. */
export function readClaudeOptions(argv: string[]): ClaudeOptions | { error: string } {
  const flags = readFlags(argv, FLAGS, ALIASES)
  if (flags.kind !== 'read') {
    return flags.kind === 'unknown'
      ? { error: `error: unknown option '${flags.flag}'` }
      : { error: `error: option '${flags.flag}' argument missing` }
  }
  const { values, words } = flags
  const value = (flag: string): string | undefined => values.get(flag)?.at(-1)
  const names = (flag: string): string[] | undefined =>
    values.get(flag)?.flatMap((list) => list.split(','))

  if (!values.has('--print') || value('--output-format') !== 'stream-json') {
    return { error: 'Error: The scripted agent speaks only --print --output-format stream-json' }
  }
  if (!values.has('--verbose')) {
    return { error: 'Error: When using --print, --output-format=stream-json requires --verbose' }
  }
  const chosen = value('--session-id') ?? crypto.randomUUID()
  if (!isUuid(chosen)) return { error: 'Error: Invalid session ID. Must be a valid UUID.' }
  const schema = value('--json-schema')
  if (schema?.includes('json-schema.org/draft/2020-12')) {
    return { error: 'Error: --json-schema is not a valid JSON Schema: draft 2020-12 is not known' }
  }

  const offered = names('--tools')?.filter((name) => name !== 'default')
  const tools = (offered?.length ? offered : TOOLS).filter(
    (name) => !names('--disallowedTools')?.includes(name),
  )
  return {
    session: value('--resume') ?? chosen,
    resume: values.has('--resume'),
    prompt: words[0],
    model: value('--model') ?? 'scripted',
    permissionMode: value('--permission-mode') ?? 'default',
    tools: schema ? [...tools, 'StructuredOutput'] : tools,
    partialMessages: values.has('--include-partial-messages'),
    allowedCommands: (values.get('--allowedTools') ?? []).flatMap(
      (rule) => /^Bash\((.*)\)$/s.exec(rule)?.[1] ?? [],
    ),
    hooks: JSON.parse(value('--settings') ?? '{}').hooks ?? {},
  }
}
