/** The blocks with which an agent may end its turn. */
const TAGS = ['question', 'unfinished'] as const
export type Tag = (typeof TAGS)[number]

/** Markdown, either within a block or, with no tag, around them. */
export interface Part {
  tag: Tag | null
  text: string
}

// A fence that is never closed runs to the end, and a code span never crosses a blank line.
const FENCE =
  /^[ \t>]*(?<fence>`{3,}(?=[^`\n]*$)|~{3,}).*(?<fenced>[^]*?)(?:^[ \t>]*\k<fence>[`~]*[ \t]*$|(?![^]))/
const SPAN = /(?<![`\\])(?<ticks>`+)(?!`)(?<spanned>(?:(?!\n[ \t]*\n)[^])+?)(?<!`)\k<ticks>(?!`)/
const CODE = new RegExp(`${FENCE.source}|${SPAN.source}`, 'gm')

const tag = `(?<name>${TAGS.join('|')})`
const body = '(?:(?!</?\\k<name>>)[^])*'
/** An agent that begins a line with a tag means it, even if it forgets to close it. */
const BLOCK = new RegExp(
  `<${tag}>(?<inner>${body})(?:</\\k<name>>|(?![^])(?<=^[ \\t]*<\\k<name>>\\k<inner>))`,
  'dgim',
)

const withPlainNewlines = (text: string): string => text.replace(/\r\n?/g, '\n')

/** An agent's message, split at its blocks. A tag that is quoted as code is none. */
export function partsOf(message: string): Part[] {
  const text = withPlainNewlines(message)
  const withoutCode = text.replace(CODE, (code) => '`'.repeat(code.length))
  const parts: Part[] = []
  let read = 0
  for (const { 0: block, index, groups, indices } of withoutCode.matchAll(BLOCK)) {
    parts.push(
      { tag: null, text: text.slice(read, index) },
      {
        tag: TAGS.find((name) => name === groups?.name?.toLowerCase()) ?? null,
        text: text.slice(...(indices?.groups?.inner ?? [])),
      },
    )
    read = index + block.length
  }
  return [...parts, { tag: null, text: text.slice(read) }]
    .map((part) => ({ ...part, text: part.text.replace(/^\s*\n|^ {1,3}(?! )/g, '').trimEnd() }))
    .filter((part) => part.text !== '')
}

/** What the message says in its blocks of one kind, or '' if it has none. */
export const taggedIn = (message: string, wanted: Tag): string =>
  partsOf(message)
    .flatMap((part) => (part.tag === wanted ? part.text.trim() : []))
    .join('\n\n')

/** An agent's Markdown for a banner or a row, which mark code with backticks and nothing else. */
export function inOneLine(markdown: string): string {
  const codes: string[] = []
  return withPlainNewlines(markdown)
    .replaceAll('\0', '')
    .replace(CODE, (_code, _fence, fenced?: string, _ticks?: string, spanned?: string) => {
      codes.push(`\`${(fenced ?? spanned ?? '').trim()}\``)
      return '\0'
    })
    .replace(/^[ \t]*(?:#{1,6} |>)/gm, '')
    .replace(/^[ \t]*[-*+] /gm, '• ')
    .replace(/!?\[([^[\]\n]*)\]\([^()\s]*\)/g, '$1')
    .replace(/(?<![\p{L}\p{N}])(\*{1,3}|_{1,3}|~~)(?=\S)(.*?\S)\1(?![\p{L}\p{N}])/gu, '$2')
    .replaceAll('\0', () => codes.shift() ?? '')
    .replace(/\s+/g, ' ')
    .trim()
}
