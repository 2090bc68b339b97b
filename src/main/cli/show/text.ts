import { stripVTControlCharacters } from 'node:util'

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan'
export type Span = string | { style: Style; text: string }
export type Line = string | Span[]

export const styled = (style: Style, text: string): Span => ({ style, text })

/** One line with no escape codes, control characters or marks that reverse its direction. */
export function inert(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\t\r\n\u2028\u2029]+/g, ' ')
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '')
}

/** Text of several lines, after a bullet or an indent. On a terminal it is wrapped between words. */
export function paragraph(text: string, lead = ''): string[] {
  if (text.trim() === '') return []
  const width = process.stdout.isTTY ? Math.min(process.stdout.columns || 80, 100) : Infinity
  return text
    .trimEnd()
    .split(/\r?\n/)
    .flatMap((line) => wrap(line, width - lead.length))
    .map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line)
}

function wrap(line: string, width: number): string[] {
  const lines: string[] = []
  for (const word of line.split(' ')) {
    const last = lines.at(-1)
    if (last === undefined || last.length + word.length >= width) lines.push(word)
    else lines[lines.length - 1] = `${last} ${word}`
  }
  return lines
}

/** Aligns all columns but the last, which is the place for text of unknown width. */
export function table(rows: readonly Span[][], indent = ''): Line[] {
  const lengthOf = (span: Span = ''): number =>
    inert(typeof span === 'string' ? span : span.text).length
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => lengthOf(row[column]))),
  )
  return rows.map((row) => [
    indent,
    ...row.flatMap((cell, column) =>
      column === row.length - 1
        ? [cell]
        : [cell, ' '.repeat((widths[column] ?? 0) - lengthOf(cell) + 2)],
    ),
  ])
}

/** A heading and its lines after a blank one, or nothing if there are no lines. */
export function section(heading: string, lines: readonly Line[]): Line[] {
  return lines.length === 0 ? [] : ['', [styled('bold', heading)], ...lines]
}

export const bullets = (items: readonly string[]): Line[] =>
  items.flatMap((item) => paragraph(item, '  - '))
