import { readWindows, type Limit } from './account.ts'
import { claudeError, rateLimitInfo } from './claude-errors.ts'
import { covers, runHooks } from './claude-hooks.ts'
import type { ClaudeOptions } from './claude-options.ts'
import {
  claudeToolCall,
  runClaudeTool,
  toolError,
  type ToolCall,
  type ToolResult,
} from './claude-tools.ts'
import type { Voice } from './play.ts'
import type { Stage } from './stage.ts'
import type { Take } from './take.ts'
import { printLine } from './terminal.ts'

export const CLAUDE_VERSION = '2.1.358'

const DENIAL = 'This command requires approval'

/** Claude's `stream-json`. Opening the voice prints the start of the stream. */
export function claudeVoice(stage: Stage, take: Take, options: ClaudeOptions): Voice {
  const { session, model, tools } = options
  const cwd = process.cwd()
  const startedAt = Date.now()
  const usesKey = take.billing === 'api-key' || Boolean(process.env.ANTHROPIC_API_KEY)
  const denials: object[] = []
  const rules = [...options.allowedCommands]
  let turns = 1

  const print = (event: object): void =>
    printLine({ ...event, session_id: session, uuid: crypto.randomUUID() })

  const printMessage = (type: string, message: object, extra?: object): void =>
    print({
      type,
      message,
      parent_tool_use_id: null,
      timestamp: new Date().toISOString(),
      ...extra,
    })

  function printBlock(block: object, delta: object): void {
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model }
    const partial = (event: object): void => {
      if (options.partialMessages) print({ type: 'stream_event', event, parent_tool_use_id: null })
    }
    partial({ type: 'message_start', message: { ...message, content: [] } })
    partial({ type: 'content_block_delta', index: 0, delta })
    printMessage('assistant', { ...message, content: [block], stop_reason: null })
    partial({ type: 'message_stop' })
  }

  const say = (text: string): void =>
    printBlock({ type: 'text', text }, { type: 'text_delta', text })

  function callTool({ name, input }: ToolCall): string {
    const id = newId('toolu')
    turns++
    printBlock(
      { type: 'tool_use', id, name, input },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    )
    return id
  }

  function printResultOf(id: string, { content, isError }: ToolResult): void {
    const result = { type: 'tool_result', tool_use_id: id, content, is_error: isError }
    printMessage('user', { role: 'user', content: [result] })
  }

  async function finishTool(
    id: string,
    { name, input }: ToolCall,
    result: ToolResult,
  ): Promise<void> {
    const event = result.isError ? 'PostToolUseFailure' : 'PostToolUse'
    const fields = { tool_name: name, tool_input: input, tool_use_id: id }
    for (const { additionalContext } of await runHooks(options.hooks, event, fields))
      if (additionalContext) take.hear(additionalContext)
    printResultOf(id, result)
  }

  /** Null if the command may run. */
  async function refusalOf(command: string): Promise<string | null> {
    if (rules.some((rule) => covers(rule, command))) return null
    const fields = { tool_name: 'Bash', tool_input: { command } }
    const [{ decision } = {}] = await runHooks(options.hooks, 'PermissionRequest', fields)
    if (decision?.behavior !== 'allow') return decision?.message ?? DENIAL
    for (const update of decision.updatedPermissions ?? [])
      rules.push(...update.rules.map(({ ruleContent }) => ruleContent))
    return null
  }

  function deny(id: string, call: ToolCall, message: string): void {
    const denied = { tool_name: call.name, tool_use_id: id }
    denials.push({ ...denied, tool_input: call.input })
    print({ type: 'system', subtype: 'permission_denied', ...denied, message })
    printResultOf(id, { content: message, isError: true })
  }

  function printQuota(limit: Limit | null): void {
    const info = rateLimitInfo(readWindows(stage, 'claude', limit), take.billing, limit)
    print({ type: 'rate_limit_event', rate_limit_info: info })
  }

  function printEnd(result: string, fields: object): void {
    print({
      type: 'result',
      subtype: 'success',
      is_error: false,
      terminal_reason: 'completed',
      api_error_status: null,
      duration_ms: Date.now() - startedAt,
      num_turns: turns,
      total_cost_usd: 0,
      usage: {
        input_tokens: take.tokens.input,
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: 0,
        output_tokens: take.tokens.output,
      },
      permission_denials: denials,
      result,
      ...fields,
    })
  }

  print({
    type: 'system',
    subtype: 'init',
    cwd,
    tools,
    mcp_servers: [],
    model,
    permissionMode: options.permissionMode,
    apiKeySource: usesKey ? 'ANTHROPIC_API_KEY' : 'none',
    claude_code_version: CLAUDE_VERSION,
  })
  if (take.answers && !usesKey) printQuota(null)

  return {
    say,

    think: (thinking) =>
      printBlock(
        { type: 'thinking', thinking, signature: '' },
        { type: 'thinking_delta', thinking },
      ),

    async act(action) {
      const call = claudeToolCall(action, cwd)
      const id = callTool(call)
      if (!tools.includes(call.name)) {
        return printResultOf(id, toolError(`Error: No such tool available: ${call.name}`))
      }
      if ('denied' in action) return deny(id, call, DENIAL)
      const refusal = 'asks' in action ? await refusalOf(action.asks) : null
      if (refusal !== null) {
        take.hear(refusal)
        return deny(id, call, refusal)
      }
      const result = await runClaudeTool('asks' in action ? { run: action.asks } : action, cwd)
      return finishTool(id, call, result)
    },

    end(outcome) {
      if (outcome.kind === 'answer' && tools.includes('StructuredOutput')) {
        const id = callTool({ name: 'StructuredOutput', input: outcome.answer })
        printResultOf(id, { content: 'Structured output provided successfully', isError: false })
        return printEnd(JSON.stringify(outcome.answer), { structured_output: outcome.answer })
      }
      if (outcome.kind === 'answer' || outcome.kind === 'done') {
        const text = outcome.kind === 'answer' ? JSON.stringify(outcome.answer) : outcome.text
        say(text)
        // The CLI reminds the model once of the answer that it owes, and then gives up.
        if (tools.includes('StructuredOutput')) say(text)
        return printEnd(text, {})
      }
      if (outcome.kind === 'limit') printQuota(outcome.limit)
      const { text, error, fields } = claudeError(outcome)
      printMessage(
        'assistant',
        {
          id: newId('msg'),
          role: 'assistant',
          model: '<synthetic>',
          content: [{ type: 'text', text }],
        },
        { error, is_api_error_message: true, ...fields },
      )
      printEnd(text, { is_error: true, terminal_reason: 'api_error', ...fields })
    },
  }
}

const newId = (prefix: string): string => `${prefix}_${crypto.randomUUID()}`
