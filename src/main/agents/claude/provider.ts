import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError } from '../../../shared/input-error.ts'
import { variable, without, type Environment } from '../../process/environment.ts'
import type { LineRule } from '../../process/line-rules.ts'
import { parseJson } from '../../process/parse-json.ts'
import { billingStop } from '../call/billing.ts'
import { type Billing, type Payer, STALL_MS, TOOL_STALLS } from '../call/call.ts'
import { ask } from '../call/cli.ts'
import type { Provider, Role } from '../provider.ts'
import { writeAllowedLines } from './allowed-commands.ts'
import { BACKEND_VARIABLES, claudeArguments, KEY_VARIABLES } from './arguments.ts'
import { claudeEvents } from './events.ts'
import { SIGN_IN } from './failure.ts'
import { ownInstructions } from './instructions.ts'
import { createClaudeReader } from './reader.ts'
import { sandboxEnvironment } from './sandbox.ts'
import { configDir, mcpServerNames, settingsOf } from './settings.ts'

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']
const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().optional(),
  apiProvider: z.string().default('firstParty'),
  apiKeySource: z.string().nullish(),
})

export const claude: Provider = {
  id: 'claude',
  name: 'Claude Code',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  signInCommand: SIGN_IN,
  // For `--permission-prompts`.
  minimumVersion: '2.1.259',
  readsInbox: true,
  rules,
  ownInstructions,
  events: claudeEvents,
  createReader: createClaudeReader,
  resumeArgs: (sessionId) => ['--resume', sessionId],

  validate({ effort }) {
    // The CLI would only warn, and use its default.
    if (effort !== undefined && !EFFORTS.includes(effort)) {
      throw new InputError(
        `Claude has no effort "${effort}". Choose one of: ${EFFORTS.join(', ')}.`,
      )
    }
  },

  environment: (env, { allowApiKey }) =>
    without(env, ['CLAUDECODE', ...(allowApiKey ? [] : [...KEY_VARIABLES, ...BACKEND_VARIABLES])]),

  async prepare(call) {
    const allowed = call.billing?.allowApiKey
    const helper = settingsOf(call).find((settings) => settings.apiKeyHelper)
    if (helper && !allowed) {
      return billingStop('api-key', `The apiKeyHelper in ${helper.path} would pay for Claude Code.`)
    }
    // With background tasks on, a result is not the end and the process may never exit.
    const env: Record<string, string> = { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }
    // Claude's own two minutes are too few for a suite. It still ends a command before the keeper would.
    env.BASH_DEFAULT_TIMEOUT_MS =
      variable(call.env, 'BASH_DEFAULT_TIMEOUT_MS') ??
      String(Math.ceil(0.9 * TOOL_STALLS * (call.stallMs ?? STALL_MS)))
    if (call.sandbox) Object.assign(env, sandboxEnvironment(call.sandbox))
    // An inherited value would beat the flag.
    if (call.effort) env.CLAUDE_CODE_EFFORT_LEVEL = call.effort
    writeAllowedLines(call)
    return { args: claudeArguments(call), env, payer: allowed ? configuredPayer(call) : null }
  },

  async login(cli, { allowApiKey }) {
    const { stdout } = await ask(cli, ['auth', 'status'])
    const status = statusSchema.safeParse(parseJson(stdout)).data
    if (!status?.loggedIn) return { signedIn: false, payer: null, refusal: null }
    const role: Role = { env: cli.env, cwd: cli.cwd ?? '', level: cli.cwd ? 'edit' : 'read-only' }
    const usesKey =
      status.authMethod?.startsWith('api_key') || (status.apiKeySource ?? 'none') !== 'none'
    const reported =
      status.apiProvider === 'firstParty' ? (usesKey ? 'api-key' : 'subscription') : 'other-backend'
    const configured = configuredPayer(role)
    if (allowApiKey) return { signedIn: true, payer: configured ?? reported, refusal: null }
    // A call blanks what the settings put in the environment, which `auth status` cannot be told.
    const blanked = configured !== null && status.authMethod !== 'api_key_helper'
    if (reported === 'subscription' || blanked)
      return { signedIn: true, payer: 'subscription', refusal: null }
    const source = status.apiKeySource ?? status.apiProvider
    return {
      signedIn: true,
      payer: reported,
      refusal: `Claude Code would be paid through ${source}, not the subscription.`,
    }
  },

  context(role) {
    const dir = configDir(role.env)
    return {
      instructions: (dir ? [join(dir, 'CLAUDE.md')] : []).filter((path) => existsSync(path)),
      hooks: settingsOf(role).flatMap(({ path, hooks }) =>
        Object.keys(hooks).map((event) => ({ event, source: path })),
      ),
      mcpServers: mcpServerNames(role).map((name) => ({
        name,
        allowed: role.mcpServers?.includes(name) ?? false,
      })),
    }
  },
}

/** The stream does not name a token or another backend, so they are read from where they are set. */
function configuredPayer(role: Role): Payer | null {
  const sources: Environment[] = [role.env, ...settingsOf(role).map(({ env }) => env)]
  const anySet = (names: string[]): boolean =>
    sources.some((env) => names.some((name) => !/^(0|false|)$/.test(variable(env, name) ?? '')))
  if (anySet(BACKEND_VARIABLES)) return 'other-backend'
  return anySet(KEY_VARIABLES) ? 'api-key' : null
}

function rules({ allowApiKey, allowOverage }: Billing): LineRule[] {
  const init = { type: 'system', subtype: 'init' }
  const keyed: LineRule = {
    when: init,
    unless: [{ apiKeySource: 'none' }],
    effect: 'halt',
    cause: 'api-key',
  }
  const overage: LineRule = {
    when: { type: 'rate_limit_event', rate_limit_info: { isUsingOverage: true } },
    effect: 'halt',
    cause: 'overage',
  }
  const credits: LineRule = {
    when: { type: 'rate_limit_event', rate_limit_info: { overageInUse: true } },
    unless: [overage.when],
    effect: 'halt',
    cause: 'credits',
  }
  return [
    ...(allowApiKey ? [] : [keyed]),
    ...(allowOverage ? [] : [overage, credits]),
    { when: { type: 'system', subtype: 'api_retry' }, effect: 'noise' },
    { when: { type: 'result' }, effect: 'final' },
    { when: init, effect: 'continues' },
    {
      when: { type: 'assistant', message: { content: { type: 'tool_use' } } },
      effect: 'tool-starts',
      id: 'message.content.0.id',
    },
    { when: { type: 'user' }, effect: 'ends', id: 'message.content.0.tool_use_id' },
    {
      when: { subtype: 'task_started', is_backgrounded: true },
      effect: 'background-starts',
      id: 'task_id',
    },
    { when: { subtype: 'task_notification' }, effect: 'ends', id: 'task_id' },
  ]
}
