// Claude matches each command of a line against its rules, and refuses some lines whatever they
// say: a subshell, `&`, a write to /tmp. So commands get rules, and a hook lets whole lines through.
import { join, sep } from 'node:path'
import { parseShellLine } from '../../../shared/shell-line.ts'
import { replaceFile } from '../../process/job-files.ts'
import { shellWord } from '../../process/shell-word.ts'
import type { AgentCall } from '../call/call.ts'

/** Claude exits at its start over a rule that it cannot read. */
const UNFIT_FOR_A_RULE = /[()\\\p{Cc}]/u

/** The rules that let each command of these lines run, with any further arguments. */
export const commandRules = (lines: readonly string[]): string[] =>
  commandPatterns(lines).map((pattern) => `Bash(${pattern})`)

export function commandPatterns(lines: readonly string[]): string[] {
  const prefixes = lines
    .flatMap((line) => parseShellLine(line)?.commands ?? [])
    .map((words) => words.join(' '))
    .filter((prefix) => !UNFIT_FOR_A_RULE.test(prefix))
  // A last ` *` also matches no arguments, unless the rule has another wildcard.
  const patterns = prefixes.flatMap((prefix) => {
    if (prefix.endsWith('*')) return prefix
    return prefix.includes('*') ? [prefix, `${prefix} *`] : `${prefix} *`
  })
  return [...new Set(patterns)]
}

const PATHS = '[A-Za-z0-9_./@+-]+( [A-Za-z0-9_./@+-]+)*'
const SHORTENED = String.raw`( 2>&1)?( \| (head|tail) -(n )?[0-9]+)?`
const ALLOW = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } }

const linesFile = (dir: string): string => join(dir, 'allowed-lines')
const linesOf = ({ level, allow = [] }: AgentCall): readonly string[] =>
  level === 'edit' ? allow : []

/** Writes, for `grep -E`, how each line appears in the JSON that Claude gives to a hook. */
export function writeAllowedLines(call: AgentCall): void {
  const patterns = linesOf(call).map((line) => {
    const command = JSON.stringify(line.trim().replaceAll('\r\n', '\n'))
      .slice(1, -1)
      .split('{files}')
      .map((text) => text.replace(/[.[\\()*+?{|^$]/g, '\\$&'))
      .join(PATHS)
    return `"tool_input":\\{"command":"${command}${SHORTENED}"[,}]\n`
  })
  if (patterns.length > 0) replaceFile(linesFile(call.dir), patterns.join(''))
}

/** It comes before every command, so it starts nothing heavier than `grep`. Deny rules outrank it. */
export function allowedLinesHook(call: AgentCall): object {
  if (linesOf(call).length === 0) return {}
  const file = shellWord(linesFile(call.dir).replaceAll(sep, '/'))
  const command = `if LC_ALL=C grep -qEf ${file}; then echo '${JSON.stringify(ALLOW)}'; fi`
  return { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] }
}
