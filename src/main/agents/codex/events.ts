import type { ToolKind } from '../../../shared/transcript.ts'
import { shortPath } from '../transcript/display.ts'
import type { EventBody } from '../provider.ts'
import { bareCommand, parseCodexLine, type Item } from './protocol.ts'

export function codexEvents(value: unknown, cwd: string): EventBody[] {
  const line = parseCodexLine(value)
  switch (line?.type) {
    case 'item.started':
      return started(line.item, cwd)
    case 'item.completed':
      return completed(line.item)
    case 'error':
      // Any other error is repeated by the `turn.failed` that follows it.
      return line.message.startsWith('Reconnecting')
        ? [{ type: 'notice', level: 'warning', text: line.message }]
        : []
    case 'turn.failed':
      return [{ type: 'notice', level: 'error', text: line.error.message }]
    default:
      return []
  }
}

function started(item: Item, cwd: string): EventBody[] {
  if (!('id' in item)) return []
  const call = { type: 'tool-call' as const, callId: item.id }
  switch (item.type) {
    case 'command_execution': {
      const command = bareCommand(item.command)
      return [{ ...call, name: 'shell', input: command, ...purposeOf(command, cwd) }]
    }
    case 'file_change': {
      const title = item.changes.map(({ path }) => shortPath(path, cwd)).join(', ')
      const input = item.changes
        .map(({ kind, path }) => `${kind} ${shortPath(path, cwd)}`)
        .join('\n')
      return [{ ...call, kind: 'edit', name: 'apply_patch', title, input }]
    }
    case 'mcp_tool_call': {
      const name = `mcp__${item.server}__${item.tool}`
      return [
        {
          ...call,
          kind: 'other',
          name,
          title: name,
          input: JSON.stringify(item.arguments ?? {}, null, 2),
        },
      ]
    }
    case 'web_search':
      return [
        {
          ...call,
          kind: 'web',
          name: 'web_search',
          title: item.query || 'Web search',
          input: item.query,
        },
      ]
  }
}

function completed(item: Item): EventBody[] {
  if (item.type === 'error') return [{ type: 'notice', level: 'warning', text: item.message }]
  if ('text' in item) {
    const type = item.type === 'reasoning' ? 'thinking' : 'prose'
    return item.text.trim() ? [{ type, text: item.text }] : []
  }
  const ok = !['failed', 'declined'].includes(item.status)
  return [{ type: 'tool-result', callId: item.id, ok, output: outputOf(item) }]
}

function outputOf(item: Item): string {
  if (item.type === 'command_execution') return item.aggregated_output
  if (item.type === 'web_search') return item.query
  if (item.type !== 'mcp_tool_call') return ''
  return item.error?.message ?? item.result?.content.map(({ text }) => text).join('\n') ?? ''
}

/** Codex reads and searches through the shell, where Claude has tools for it. */
function purposeOf(command: string, cwd: string): { kind: ToolKind; title: string } {
  if (/[;&|<>$`\n]/.test(command)) return { kind: 'command', title: command }
  const [, quoted, plain] =
    /^(?:cat|nl -ba|sed -n '?\d+,\d+p'?) (?:'([^']+)'|([^\s'"-]\S*))$/.exec(command) ?? []
  const path = quoted ?? plain
  if (path) return { kind: 'read', title: shortPath(path, cwd) }
  return { kind: /^(rg|grep) /.test(command) ? 'search' : 'command', title: command }
}
