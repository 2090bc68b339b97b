/** A line for a POSIX shell, taken apart. */
export interface ShellLine {
  /** The words of each command as they were typed, without redirections. */
  commands: string[][]
  /** It has no subshell, no background job and no redirection to a file. */
  isPlain: boolean
}

const WORD = String.raw`(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\.|[^\s&|;()<>'"\\])+`
const TOKEN = new RegExp(
  String.raw`[ \t\r]+|\\\r?\n|(?<redirection>(?:\d*(?:>>|[<>]&?)|&>) *${WORD})|(?<operator>&&|\|\||[;|&\n()])|(?<word>${WORD})`,
  'gy',
)
const NESTED = /\$\(|`|<</
const KEYWORD = /^(?:if|for|while|until|case|select|function|\{|!|\[\[)$/
const NO_FILE = /&\d$|> *\/dev\/null$/

/** Null for a line with more grammar than commands in a row: a loop, a substitution, a here-document. */
export function parseShellLine(line: string): ShellLine | null {
  if (NESTED.test(line)) return null
  const commands: string[][] = []
  let words: string[] = []
  let isPlain = true
  let read = 0
  for (const { 0: token, groups = {} } of line.matchAll(TOKEN)) {
    read += token.length
    if (groups.redirection) isPlain &&= NO_FILE.test(token)
    if (groups.operator) {
      if (token === '(' && words.length > 0) return null
      isPlain &&= !['(', ')', '&'].includes(token)
      words = []
    }
    if (!groups.word) continue
    if (token.startsWith('#') || (words.length === 0 && KEYWORD.test(token))) return null
    if (words.length === 0) commands.push(words)
    words.push(token)
  }
  return read === line.length ? { commands, isPlain } : null
}
