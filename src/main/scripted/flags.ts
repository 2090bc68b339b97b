/** How many values each flag takes. A `list` goes on until the next flag. */
export type FlagTable = Record<string, 'switch' | 'value' | 'list'>

export type Flags =
  | { kind: 'read'; values: Map<string, string[]>; words: string[] }
  | { kind: 'unknown' | 'incomplete'; flag: string }

const isFlag = (word: string): boolean => word.startsWith('-') && word !== '-'

/** `parseArgs` of node:util has no lists, which Claude's `--tools` and `--allowedTools` are. */
export function readFlags(
  argv: string[],
  table: FlagTable,
  aliases: Record<string, string>,
): Flags {
  const values = new Map<string, string[]>()
  const words: string[] = []
  const rest = [...argv]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!isFlag(word)) {
      words.push(word)
      continue
    }
    const [, typed = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? []
    const flag = aliases[typed] ?? typed
    const takes = table[flag]
    if (!takes) return { kind: 'unknown', flag: typed }
    const given = values.get(flag) ?? []
    values.set(flag, given)
    if (takes === 'switch') continue
    const first = attached ?? rest.shift()
    if (first === undefined) return { kind: 'incomplete', flag: typed }
    given.push(first)
    if (takes === 'list' && attached === undefined) {
      const next = rest.findIndex(isFlag)
      given.push(...rest.splice(0, next === -1 ? rest.length : next))
    }
  }
  return { kind: 'read', values, words }
}
