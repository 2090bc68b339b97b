import { parseShellLine } from './shell-line.ts'

/** These need no permission beside another command. */
const HARMLESS = /^(?:cd|echo|true|ls|pwd|cat|head|tail|grep|wc|sort|uniq)$/
/** What these do is all in their arguments, so no shorter prefix is a fair summary. */
const BY_ARGUMENTS =
  /^(?:sudo|env|eval|exec|xargs|time|timeout|nohup|find|rm|mv|cp|ln|dd|sed|tee|chmod|chown|kill|pkill|killall|curl|wget|ssh|scp|rsync|sh|bash|zsh)$/
/** Programs and subcommands whose next word says what is run. */
const RUNS_NEXT =
  /^(?:git|gh|gh \w+|npm|pnpm|yarn|bun|deno|npx|bunx|uvx|uv|uv pip|poetry|pip3?|cargo|go|go mod|dotnet|bundle|composer|docker|docker compose|kubectl|make|just|node|ruby|python3?|python3? -m(?: pip)?|\w+ (?:run|exec|dlx))$/
const INTERPRETER = /^(?:node|ruby|python3?)$/
const SUBCOMMAND = /^[a-z][a-z:-]*$/

/**
 * What to offer for refused commands, so that the next one of the same kind runs too: `pnpm add`
 * for `pnpm add zod 2>&1 | tail`. Where that cannot be told, it is the command itself.
 */
export const prefixesToAllow = (refused: readonly string[]): string[] => [
  // Of a script only the first line is offered: each of its other lines would become a prefix too.
  ...new Set(refused.flatMap(prefixesOf).map((prefix) => prefix.trim().replace(/\r?\n[^]*/, ''))),
]

function prefixesOf(line: string): string[] {
  // What the sandbox blocked is no command.
  if (/^(?:write|host):/.test(line)) return [line]
  const parsed = parseShellLine(line.replace(/<<[^]*/, ''))
  const needed = (parsed?.commands ?? []).filter(([name = '']) => !HARMLESS.test(name))
  const prefixes = needed.map(prefixOf)
  return parsed?.isPlain && prefixes.length > 0 ? prefixes : [...prefixes, line]
}

function prefixOf(words: string[]): string {
  const start = words.findIndex((word) => !/^\w+=/.test(word))
  const [name = '', ...rest] = words.slice(start)
  if (start === -1 || BY_ARGUMENTS.test(name)) return words.join(' ')
  const kept = [name]
  for (const word of rest) {
    const runsNext = RUNS_NEXT.test(kept.join(' '))
    if (!runsNext && !(kept.length === 1 && SUBCOMMAND.test(word))) break
    // An option may take the next word, so what is run can no longer be told.
    if (word.startsWith('-') && !INTERPRETER.test(kept.join(' '))) return words.join(' ')
    kept.push(word)
  }
  return [...words.slice(0, start), ...kept].join(' ')
}
