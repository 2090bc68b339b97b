import { CLAUDE_WINDOWS } from '../../../src/main/scripted/claude-errors.ts'
import { claudeToolCall, type ToolCall } from '../../../src/main/scripted/claude-tools.ts'
import { lastMatch, newId, type Dialect } from './dialect.ts'

type Content = string | { type: string; text?: string }[]

interface Body {
  model: string
  system?: Content
  messages: { role: string; content: Content }[]
  tools?: { name: string }[]
}

const textsOf = (content: Content = []) =>
  typeof content === 'string' ? [content] : content.flatMap((block) => block.text ?? [])

const offers = (body: Body, tool: string) => body.tools?.some(({ name }) => name === tool) ?? false

const error = (status: number, type: string, message: string) => ({
  status,
  body: { type: 'error', error: { type, message } },
})

/** The Messages API, as far as `claude` uses it. */
export const anthropic: Dialect = {
  provider: 'claude',

  read(text, headers) {
    const body: Body = JSON.parse(text)
    const everything = [body.system, ...body.messages.map(({ content }) => content)].flatMap(
      textsOf,
    )
    return {
      session: String(headers['x-claude-code-session-id']),
      prompts: body.messages
        .filter(({ role }) => role === 'user')
        .flatMap(({ content }) => textsOf(content))
        .filter((said) => !/^(<system-reminder>|\[structured-output-enforce])/.test(said)),
      cwd: lastMatch(everything, /Primary working directory: (.+)/) ?? '',
      readOnly: !offers(body, 'Write'),
    }
  },

  reply(send, text, tokens) {
    const body: Body = JSON.parse(text)
    let index = 0
    function block(content_block: object, ...deltas: object[]) {
      send('content_block_start', { index, content_block })
      for (const delta of deltas) send('content_block_delta', { index, delta })
      send('content_block_stop', { index: index++ })
    }
    function end(stop_reason: string) {
      send('message_delta', { delta: { stop_reason }, usage: { output_tokens: tokens.output } })
      send('message_stop')
    }
    function call({ name, input }: ToolCall) {
      block(
        { type: 'tool_use', id: newId('toolu'), name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      )
      end('tool_use')
    }
    const say = (said: string) =>
      block({ type: 'text', text: '' }, { type: 'text_delta', text: said })

    const usage = { input_tokens: tokens.input, output_tokens: 0 }
    send('message_start', {
      message: {
        id: newId('msg'),
        type: 'message',
        role: 'assistant',
        model: body.model,
        content: [],
        usage,
      },
    })
    return {
      say,
      think: (thinking) =>
        block(
          { type: 'thinking', thinking: '', signature: '' },
          { type: 'thinking_delta', thinking },
          { type: 'signature_delta', signature: 'scripted' },
        ),
      act: (action, cwd) => call(claudeToolCall(action, cwd)),
      answer(answer) {
        if (offers(body, 'StructuredOutput'))
          return call({ name: 'StructuredOutput', input: { ...answer } })
        say(JSON.stringify(answer))
        end('end_turn')
      },
      // Only a tool call makes Claude ask again, so this one is in no scenario.
      pause: () => call({ name: 'Glob', input: { pattern: 'nothing' } }),
      stop: () => end('end_turn'),
    }
  },

  quotaHeaders(windows, billing, limit) {
    const isOverage = billing === 'overage' && !limit
    const onCredits = billing === 'credits' && !limit
    if (!windows && !limit && !isOverage && !onCredits) return {}
    const window = limit?.window ?? 'fiveHour'
    const values = {
      status: limit || isOverage ? 'rejected' : 'allowed',
      'representative-claim': CLAUDE_WINDOWS[window],
      'overage-status': isOverage || onCredits ? 'allowed' : 'rejected',
      ...(onCredits && { 'overage-in-use': 'true' }),
      ...(windows && {
        reset: windows[window].resetsAt,
        '5h-utilization': windows.fiveHour.used,
        '5h-reset': windows.fiveHour.resetsAt,
        '7d-utilization': windows.weekly.used,
        '7d-reset': windows.weekly.resetsAt,
      }),
    }
    return Object.fromEntries(
      Object.entries(values).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
    )
  },

  failure(failure) {
    switch (failure.kind) {
      case 'limit':
        return error(429, 'rate_limit_error', 'This request would exceed your rate limit.')
      case 'overloaded':
        return error(529, 'overloaded_error', 'Overloaded')
      case 'signed-out':
        return error(401, 'authentication_error', 'OAuth token has expired')
      case 'context-full':
        return error(
          400,
          'invalid_request_error',
          'prompt is too long: 1200000 tokens > 1000000 maximum',
        )
      case 'fail':
        return error(400, 'invalid_request_error', failure.text)
    }
  },
}
