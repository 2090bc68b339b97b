import { readBlocks, type Block } from './blocks.ts'

export interface Line {
  /** From 1. */
  line: number
  text: string
}

export interface Heading {
  depth: number
  text: string
  /** What it says beside its tasks. */
  prose: string[]
}

export interface ChecklistItem extends Line {
  done: boolean
  /** Kiro marks a task that may be skipped with a star after its box. */
  optional: boolean
  indent: number
  /** The lines under it, up to the next item or heading. */
  notes: Line[]
  /** Those above it but for the title, outermost first. */
  headings: Heading[]
}

export interface Checklist {
  title: string
  items: ChecklistItem[]
  /** Every line that is neither an item nor a note. `quoted` is in a code block or a comment. */
  others: (Line & { quoted: boolean; headings: Heading[] })[]
}

const BOX =
  /^[\s>]*(?:#{1,6} +)?(?:(?:[-*+]|\d+[.)]) +)?(?:\*\*)?\\?\[ *([xXｘ×]|[^\p{L}\d\s\]\\])?\uFE0F? *\\?\](?![(:])(\\?\*(?=\s))?\s*(\S.*)$/u

export function readBox(line: string): Pick<ChecklistItem, 'text' | 'done' | 'optional'> | null {
  const [, mark = '', star, boxed] = BOX.exec(line) ?? []
  if (boxed === undefined) return null
  const text = boxed
    .replace(/^(\*\*|__|`)(.+?)\1(?=[\s:.]|$)/, '$2')
    .replace(/^(?:task|step) +(?=T?\d)/i, '')
  return { text, done: /[xｘ×✓✔✅☑]/iu.test(mark), optional: Boolean(star) }
}

/** Word processors and chat windows leave their own spaces and bullets. */
const tidy = (line: string): string =>
  line
    .replaceAll('\t', '    ')
    .replace(/[\u00a0\u3000]/g, ' ')
    .replace(/^( *)[•◦–-] *(?=\[)/, '$1- ')
    .trimEnd()

/** The checkboxes of a Markdown file whose text matches `isTask`; other boxes are notes. */
export function readChecklist(markdown: string, isTask: RegExp): Checklist {
  const checklist: Checklist = { title: '', items: [], others: [] }
  let headings: Heading[] = []
  let open: ChecklistItem | undefined

  function enter({ lines: [source = '', ...rest] }: Block): void {
    const underlined = rest.at(-1)?.includes('=') ? '#' : '##'
    const [, hashes = underlined, text = source] = /^[\s>*+-]*(#+) *(.*)/.exec(source) ?? []
    const depth = hashes.length
    if (depth === 1) checklist.title ||= text
    headings = headings.filter((above) => above.depth < depth)
    if (depth > 1) headings.push({ depth, text, prose: [] })
  }

  for (const block of readBlocks(markdown.split('\n').map(tidy))) {
    const quoted = block.kind === 'quoted'
    const indent = block.lines[0]?.search(/[^\s>]/) ?? 0
    const isBeside = open && indent <= open.indent
    if (block.kind === 'heading' || block.kind === 'rule' || isBeside) open = undefined
    if (block.kind === 'heading' && !readBox(block.lines[0] ?? '')) enter(block)

    // A paragraph holds several boxes when they have no bullets.
    for (const [at, text] of block.lines.entries()) {
      const line = block.line + at
      const box = quoted ? null : readBox(text)
      if (box && isTask.test(box.text)) {
        // All that is under a heading is its own, however little it is indented.
        const own = text.startsWith('#') ? -1 : text.search(/[^\s>]/)
        open = { ...box, line, indent: own, notes: [], headings }
        checklist.items.push(open)
      } else if (text === '' || (!quoted && /^\s*(?:[-=*_] *){3,}$/.test(text))) continue
      else if (open) open.notes.push({ line, text })
      else {
        checklist.others.push({ line, text, quoted, headings })
        if (block.kind === 'text') headings.at(-1)?.prose.push(text)
      }
    }
  }
  return checklist
}

/** The second-level heading above an item. */
export const sectionOf = ({ headings }: ChecklistItem): Heading | undefined =>
  headings.find(({ depth }) => depth === 2)

/** An item's notes without the indentation that they share. */
export function notesOf({ notes }: ChecklistItem): string {
  const shared = notes.reduce((least, { text }) => Math.min(least, text.search(/\S/)), Infinity)
  return notes.map(({ text }) => text.slice(shared)).join('\n')
}
