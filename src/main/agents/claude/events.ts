import type { ToolKind } from '../../../shared/transcript.ts'
import { shortPath } from '../transcript/display.ts'
import type { EventBody } from '../provider.ts'
import { parseClaudeLine, retryMessage, type Block } from './protocol.ts'

const KINDS = new Map<string, ToolKind>([
  ['Read', 'read'],
  ['Grep', 'search'],
  ['Glob', 'search'],
  ['Edit', 'edit'],
  ['Write', 'edit'],
  ['NotebookEdit', 'edit'],
  ['Bash', 'command'],
  ['WebFetch', 'web'],
  ['WebSearch', 'web'],
])

export function claudeEvents(value: unknown, cwd: string): EventBody[] {
  const line = parseClaudeLine(value)
  switch (line?.type) {
    case 'system':
      if (line.subtype === 'api_retry')
        return [{ type: 'notice', level: 'warning', text: retryMessage(line) }]
      if (line.subtype !== 'compact_boundary') return []
      return [{ type: 'notice', level: 'info', text: 'The context was compacted.' }]
    case 'assistant':
    case 'user': {
      // The result that follows says the same.
      if (line.error) return []
      const at = Date.parse(line.timestamp ?? '')
      const { content } = line.message
      const blocks =
        line.type === 'user' ? content.filter((block) => block?.type === 'tool_result') : content
      const events = blocks.flatMap((block) => (block ? eventsOfBlock(block, cwd) : []))
      return Number.isNaN(at) ? events : events.map((event) => ({ ...event, at }))
    }
    case 'result':
      if (!line.is_error) return []
      return [
        {
          type: 'notice',
          level: 'error',
          text: line.result || line.errors.join('\n') || line.subtype,
        },
      ]
    default:
      return []
  }
}

function eventsOfBlock(block: Block, cwd: string): EventBody[] {
  switch (block.type) {
    case 'text':
      return block.text.trim() ? [{ type: 'prose', text: block.text }] : []
    case 'thinking':
      return block.thinking.trim() ? [{ type: 'thinking', text: block.thinking }] : []
    case 'tool_use':
      return [toolCall(block, cwd)]
    case 'tool_result': {
      const { content, tool_use_id: callId, is_error } = block
      const output =
        typeof content === 'string'
          ? content
          : content.map((part) => part.text ?? `[${part.type}]`).join('\n')
      return [{ type: 'tool-result', callId, ok: !is_error, output }]
    }
  }
}

function toolCall({ id, name, input }: Block & { type: 'tool_use' }, cwd: string): EventBody {
  const field = (...keys: string[]): string | undefined =>
    keys.map((key) => input[key]).find((value) => typeof value === 'string')
  const kind = KINDS.get(name) ?? 'other'
  const path = field('file_path', 'notebook_path')
  const title = path
    ? shortPath(path, cwd)
    : (field('command', 'pattern', 'url', 'query', 'skill') ?? name)
  const call = { type: 'tool-call' as const, callId: id, kind, name, title }
  if (kind === 'command') return { ...call, input: title }
  if (kind !== 'edit') return { ...call, input: JSON.stringify(input, null, 2) }
  const [before, after] = [field('old_string'), field('new_string', 'content', 'new_source')]
  return { ...call, ...difference(linesOf(before), linesOf(after)) }
}

const linesOf = (text = ''): string[] =>
  text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)

/** An edit repeats lines around its change to say where it goes. Those are not counted. */
function difference(
  before: string[],
  after: string[],
): { input: string; added: number; removed: number } {
  const shortest = Math.min(before.length, after.length)
  let head = 0
  while (head < shortest && before[head] === after[head]) head++
  let tail = 0
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  const removed = before.slice(head, before.length - tail)
  const added = after.slice(head, after.length - tail)
  const input = [
    ...before.slice(0, head).map((line) => ` ${line}`),
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
    ...before.slice(before.length - tail).map((line) => ` ${line}`),
  ].join('\n')
  return { input, added: added.length, removed: removed.length }
}
