import { resolve } from 'node:path'
import { shellWord } from '../process/shell-word.ts'
import type { Action } from './beats.ts'
import { applyChange, changeOf, pathOf, contentOf, runCommand } from './effects.ts'

export interface ToolCall {
  name: string
  input: Record<string, unknown>
}

export interface ToolResult {
  content: string
  isError: boolean
}

/** The tool that Claude uses for a step. It has none to append or delete. */
export function claudeToolCall(action: Action, cwd: string): ToolCall {
  if ('read' in action) return { name: 'Read', input: { file_path: resolve(cwd, action.read) } }
  if ('run' in action) return { name: 'Bash', input: { command: action.run } }
  if ('denied' in action) return { name: 'Bash', input: { command: action.denied } }
  if ('asks' in action) return { name: 'Bash', input: { command: action.asks } }
  if ('delete' in action)
    return { name: 'Bash', input: { command: `rm ${shellWord(action.delete)}` } }
  const file_path = pathOf(action, cwd)
  if ('edit' in action) {
    const input = { replace_all: false, file_path, old_string: action.old, new_string: action.new }
    return { name: 'Edit', input }
  }
  return { name: 'Write', input: { file_path, content: changeOf(action, cwd)?.after } }
}

export async function runClaudeTool(
  action: Exclude<Action, { denied: string } | { asks: string }>,
  cwd: string,
): Promise<ToolResult> {
  if ('run' in action) {
    const { output, exitCode } = await runCommand(action.run, cwd)
    if (exitCode !== 0)
      return { content: `Exit code ${exitCode}\n${output}`.trimEnd(), isError: true }
    return { content: output.trimEnd() || NO_OUTPUT, isError: false }
  }
  if ('read' in action) {
    const lines = contentOf(resolve(cwd, action.read))?.split('\n')
    if (!lines) return { content: 'File does not exist.', isError: true }
    return {
      content: lines.map((line, index) => `${index + 1}\t${line}`).join('\n'),
      isError: false,
    }
  }
  const change = changeOf(action, cwd)
  if (!change) {
    return toolError(
      'edit' in action ? 'String to replace not found in file.' : 'File does not exist.',
    )
  }
  applyChange(change)
  if (change.after === null) return { content: NO_OUTPUT, isError: false }
  const content =
    change.before === null
      ? `File created successfully at: ${change.path}`
      : `The file ${change.path} has been updated successfully.`
  return { content, isError: false }
}

export function toolError(message: string): ToolResult {
  return { content: `<tool_use_error>${message}</tool_use_error>`, isError: true }
}

const NO_OUTPUT = '(Bash completed with no output)'
