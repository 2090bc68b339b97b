import { listInProse } from '../../../shared/wording.ts'
import { readBox, type Checklist, type ChecklistItem, type Line } from './checklist.ts'

const MAX_QUOTED = 8
const MAX_QUOTE_LENGTH = 80

/** A bullet, heading or table row that starts with a task's id, though it has no box. */
const UNBOXED =
  /^[\s>]*(?:(?:[-*+|]|\d+[.)]) +(?:\[[^\]]{1,12}\] *|[^\w\s*]{1,3} +)?\**(T-?\d+[a-z]?|\d+(?:\.\d+)+[a-z]?)|(?:#+ +(?:Task +)?)?\**(T-?\d+[a-z]?))[.:*]* +\S/

/** "Line 4", "Lines 4–6 and 9". */
export function nameLines(lines: readonly Line[]): string {
  const numbers = [...new Set(lines.map(({ line }) => line))].sort((a, b) => a - b)
  const runs: [number, number][] = []
  for (const line of numbers) {
    const last = runs.at(-1)
    if (last?.[1] === line - 1) last[1] = line
    else runs.push([line, line])
  }
  const names = runs.map(([from, to]) => (from === to ? `${from}` : `${from}–${to}`))
  return `${numbers.length === 1 ? 'Line' : 'Lines'} ${listInProse(names, Infinity)}`
}

/** A sentence for each of the first few lines, which quotes it, and one with the numbers of the rest. */
export function quoteLines(lines: readonly Line[], fault: string): string[] {
  const rest = lines.slice(MAX_QUOTED)
  return [
    ...lines.slice(0, MAX_QUOTED).map(({ line, text }) => {
      const words = text.replace(/^[\s>]*[-*+] /, '').trim()
      const cut = words.length > MAX_QUOTE_LENGTH ? `${words.slice(0, MAX_QUOTE_LENGTH)}…` : words
      return `Line ${line} ${fault}: “${cut}”`
    }),
    ...(rest.length > 0 ? [`${nameLines(rest)}: the same.`] : []),
  ]
}

/** Names the lines that look like work to do, and that no task of the plan holds. */
export function unreadTasks(
  { others }: Checklist,
  isKnown: (id: string) => boolean,
  leftOut: readonly ChecklistItem[],
): string[] {
  const alike = others.filter(({ text }) => {
    const [, listed, bare] = UNBOXED.exec(text) ?? []
    const id = listed ?? bare
    return readBox(text) !== null || (id !== undefined && !isKnown(id))
  })
  const {
    open = [],
    ticked = [],
    quoted = [],
  } = Object.groupBy(alike, (other) =>
    other.quoted ? 'quoted' : readBox(other.text)?.done ? 'ticked' : 'open',
  )
  const under = leftOut
    .flatMap(({ notes }) => notes)
    .filter(({ text }) => readBox(text)?.done === false)
  return [
    ...quoteLines(open, 'looks like a task but lacks a box or an id, so it is left out'),
    ...quoteLines(under, 'is not ticked, but is left out with the item above it'),
    ...(quoted.length > 0
      ? [`${nameLines(quoted)}: left out, since a task in a code block or comment is an example.`]
      : []),
    ...(ticked.length > 0 ? [`${nameLines(ticked)}: left out, as ticked and without an id.`] : []),
  ]
}
