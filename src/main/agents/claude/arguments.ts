import { resolve } from 'node:path'
import { hasInbox } from '../../process/inbox.ts'
import type { AgentCall } from '../call/call.ts'
import { allowedLinesHook, commandRules } from './allowed-commands.ts'
import { inboxHooks } from './hooks.ts'
import { instructionsInPrompt } from './instructions.ts'
import { memoryDenials, repositoryDenials } from './settings.ts'
import { sandboxAllows, sandboxDenies, sandboxSettings } from './sandbox.ts'

/** Each of these silently wins over a subscription login. */
export const KEY_VARIABLES = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN']
export const BACKEND_VARIABLES = [
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
  'CLAUDE_CODE_USE_FOUNDRY',
  'CLAUDE_CODE_USE_MANTLE',
  'CLAUDE_CODE_USE_ANTHROPIC_AWS',
  'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD',
  'CLAUDE_CODE_USE_GATEWAY',
]

const READ_TOOLS = 'Read,Grep,Glob'
const TASK_TOOLS = 'Bash,Read,Edit,Write,NotebookEdit,Grep,Glob,Skill'
const READ_ONLY_GIT = ['status', 'diff', 'log', 'show', 'blame', 'ls-files', 'rev-parse']
/** With this option, even those write a file, and anywhere. */
const GIT_OUTPUT = 'Bash(git *--output*)'

/** Claude forgets its permission mode and effort on resume, so every flag is always given. */
export function claudeArguments(call: AgentCall): string[] {
  const { level, mcpServers = [], denyTools = [], writableRoots = [] } = call
  const flag = (name: string, ...values: (string | undefined)[]): string[] => {
    const given = values.filter((value) => value !== undefined)
    return given.length > 0 ? [name, ...given] : []
  }
  const mcpTools = mcpServers.map((name) => `mcp__${name.replace(/[^\w-]/g, '_')}`)
  // The CLI rejects a schema that names draft 2020-12, and needs no draft named.
  const schema = call.schema && JSON.stringify({ ...call.schema, $schema: undefined })
  const hooks = { ...allowedLinesHook(call), ...(hasInbox(call.dir) && inboxHooks(call.dir)) }
  return [
    ...'-p --output-format stream-json --verbose'.split(' '),
    // Without these, a model that writes or thinks for minutes would look stalled.
    '--include-partial-messages',
    ...(level === 'read-only'
      ? // The repository's hooks would run commands even for an agent with read-only tools.
        ['--permission-mode', 'dontAsk', '--tools', READ_TOOLS, '--setting-sources', 'user']
      : [
          '--permission-mode',
          'acceptEdits',
          '--tools',
          TASK_TOOLS,
          '--permission-prompts',
          'none',
        ]),
    ...flag('--allowedTools', ...allowedTools(call), ...mcpTools),
    ...flag(
      '--disallowedTools',
      ...denyTools,
      ...(call.sandbox ? sandboxDenies(call, call.sandbox) : []),
      level === 'edit' ? GIT_OUTPUT : undefined,
    ),
    ...flag('--add-dir', ...writableRoots.map((root) => resolve(call.cwd, root))),
    ...(mcpServers.length === 0 ? ['--strict-mcp-config'] : []),
    ...flag('--settings', JSON.stringify({ ...settings(call), hooks })),
    ...flag('--json-schema', schema),
    ...flag('--model', call.model),
    ...flag('--effort', call.effort),
    ...flag('--resume', call.resume),
  ]
}

function settings(call: AgentCall): object {
  const { billing, mcpServers = [], sandbox } = call
  // A settings file, the repository's too, can put a key into the environment. These outrank it.
  const blanked = billing?.allowApiKey ? [] : [...KEY_VARIABLES, ...BACKEND_VARIABLES]
  return {
    env: Object.fromEntries(blanked.map((name) => [name, ''])),
    // What an agent noted there would steer the user's own sessions.
    autoMemoryEnabled: false,
    claudeMdExcludes: instructionsInPrompt(call),
    permissions: { deny: [...repositoryDenials(call), ...memoryDenials(call.env)] },
    ...(sandbox && sandboxSettings(sandbox)),
    // By name, because a server's definition may hold secrets.
    ...(mcpServers.length > 0 && {
      allowedMcpServers: mcpServers.map((serverName) => ({ serverName })),
    }),
  }
}

function allowedTools({ level, allow = [], sandbox }: AgentCall): string[] {
  if (sandbox) return [...sandboxAllows(sandbox), 'Skill']
  if (level === 'read-only') return []
  if (level === 'full') return ['Bash', 'Skill']
  return [...commandRules([...READ_ONLY_GIT.map((verb) => `git ${verb}`), ...allow]), 'Skill']
}
