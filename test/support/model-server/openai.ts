import type { Windows } from '../../../src/main/scripted/account.ts'
import type { Action } from '../../../src/main/scripted/beats.ts'
import { CODEX_WINDOWS, percentOf } from '../../../src/main/scripted/codex-rollout.ts'
import { changeOf, pathOf, type FileAction } from '../../../src/main/scripted/effects.ts'
import { shellWord } from '../../../src/main/process/shell-word.ts'
import { lastMatch, newId, type Dialect } from './dialect.ts'

interface Body {
  input: {
    content?: { text: string }[] | null
    internal_chat_message_metadata_passthrough?: { content_item_kinds?: string[] }
  }[]
}

/** The Responses API, as far as `codex` uses it. */
export const openai: Dialect = {
  provider: 'codex',

  read(text, headers) {
    const { input }: Body = JSON.parse(text)
    const textsOf = (kind: string) =>
      input.flatMap(({ content, internal_chat_message_metadata_passthrough: about }) =>
        (content ?? []).flatMap((part, index) =>
          about?.content_item_kinds?.[index] === kind ? part.text : [],
        ),
      )
    return {
      session: String(headers['thread-id']),
      prompts: textsOf('user.text'),
      cwd: lastMatch(textsOf('environments.environment_context'), /<cwd>(.+)<\/cwd>/) ?? '',
      readOnly: JSON.parse(String(headers['x-codex-turn-metadata'])).sandbox_mode === 'read-only',
    }
  },

  reply(send, _body, { input, output }) {
    const id = newId('resp')
    const item = (fields: object) => send('response.output_item.done', { item: fields })
    function end(fields?: object) {
      const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output }
      send('response.completed', { response: { id, usage, ...fields } })
    }
    const say = (text: string) =>
      item({
        type: 'message',
        id: newId('msg'),
        role: 'assistant',
        content: [{ type: 'output_text', text }],
      })

    send('response.created', { response: { id } })
    return {
      say,
      think: (text) =>
        item({ type: 'reasoning', id: newId('rs'), summary: [{ type: 'summary_text', text }] }),
      act(action, cwd) {
        item({ call_id: newId('call'), ...toolCall(action, cwd) })
        end()
      },
      answer(answer) {
        say(JSON.stringify(answer))
        end()
      },
      pause: () => end({ end_turn: false }),
      stop: () => end(),
    }
  },

  quotaHeaders(windows) {
    if (!windows) return {}
    return Object.fromEntries(
      CODEX_WINDOWS.flatMap(({ slot, name, minutes }) => [
        [`x-codex-${slot}-used-percent`, percentOf(windows[name])],
        [`x-codex-${slot}-window-minutes`, minutes],
        [`x-codex-${slot}-reset-at`, windows[name].resetsAt],
      ]),
    )
  },

  failure(failure) {
    switch (failure.kind) {
      case 'limit': {
        const error = {
          type: 'usage_limit_reached',
          plan_type: 'plus',
          resets_at: failure.limit.resetsAt,
        }
        return { status: 429, body: { error } }
      }
      case 'overloaded':
        return {
          status: 503,
          body: { error: { code: 'server_is_overloaded', message: 'Overloaded' } },
        }
      case 'signed-out':
        return { status: 401, body: { error: { code: 'token_expired', message: 'Token expired' } } }
      case 'context-full': {
        const error = { code: 'context_length_exceeded', message: 'The input is too long.' }
        return { events: [['response.failed', { response: { id: newId('resp'), error } }]] }
      }
      case 'fail':
        return { status: 400, body: { detail: failure.text } }
    }
  },
}

/** What `codex app-server` reads the quota from. */
export function usageReport(windows: Windows | null) {
  if (!windows) return { plan_type: 'plus' }
  const isReached = CODEX_WINDOWS.some(({ name }) => windows[name].used === 1)
  const slots = CODEX_WINDOWS.map(({ slot, name, minutes }) => [
    `${slot}_window`,
    {
      used_percent: percentOf(windows[name]),
      limit_window_seconds: minutes * 60,
      reset_after_seconds: Math.max(0, windows[name].resetsAt - Math.floor(Date.now() / 1000)),
      reset_at: windows[name].resetsAt,
    },
  ])
  const rate_limit = { allowed: !isReached, limit_reached: isReached, ...Object.fromEntries(slots) }
  return { plan_type: 'plus', rate_limit }
}

function toolCall(action: Action, cwd: string) {
  // Without the long yield, Codex would hand a slow command back to the model while it still runs.
  const shell = (cmd: string) => ({
    type: 'function_call',
    name: 'exec_command',
    arguments: JSON.stringify({ cmd, yield_time_ms: 30_000 }),
  })
  if ('read' in action) return shell(`cat ${shellWord(action.read)}`)
  if ('run' in action) return shell(action.run)
  if ('asks' in action) return shell(action.asks)
  if ('denied' in action) return shell(action.denied)
  const input = ['*** Begin Patch', ...patchLines(action, cwd), '*** End Patch', ''].join('\n')
  return { type: 'custom_tool_call', name: 'apply_patch', input }
}

/** A patch holds whole lines, so a file that real Codex writes always ends with a newline. */
function patchLines(action: FileAction, cwd: string) {
  const path = pathOf(action, cwd)
  if ('delete' in action) return [`*** Delete File: ${path}`]
  const { before, after } =
    changeOf(action, cwd) ?? ('edit' in action ? { before: action.old, after: action.new } : {})
  const marked = (sign: string, text?: string | null) =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
      : []
  if (before === null) return [`*** Add File: ${path}`, ...marked('+', after)]
  return [`*** Update File: ${path}`, '@@', ...marked('-', before), ...marked('+', after)]
}
