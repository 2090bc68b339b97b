import { limitLines } from './limits.ts'

export interface ChecklistItem {
  text: string
  done: boolean
  /** Kiro marks a task that may be skipped with a star after its box. */
  optional: boolean
  indent: number
  /** The lines under it, up to the next item or heading. */
  notes: string[]
  /** The second-level heading above it. */
  section: string
}

export interface Checklist {
  title: string
  items: ChecklistItem[]
}

const BOX = /^\s*(?:[-*+•]|\d+[.)])\s+\[([ xX~-]?)\](\\?\*(?=\s))?\s*(\S.*)$/

/**
 * The checkboxes of a Markdown file whose text matches `isTask`; other boxes are notes. It goes by
 * lines, because these files are indented too loosely for a Markdown parser to nest them as meant.
 */
export function readChecklist(markdown: string, isTask: RegExp): Checklist {
  limitLines(markdown)
  const checklist: Checklist = { title: '', items: [] }
  let section = ''
  let open: ChecklistItem | undefined
  let fenced = false
  let afterBlank = false

  const visible = markdown.replace(/^[ \t]*<!--.*?(?:-->|(?![^]))/gms, '')
  for (const raw of visible.split('\n')) {
    const line = raw.replaceAll('\t', '    ').replaceAll('\u00a0', ' ').trimEnd()
    const indent = line.length - line.trimStart().length
    const isFence = /^\s*(```|~~~)[^`]*$/.test(line)
    const [, hashes, heading = ''] = (!fenced && /^ {0,3}(#{1,6})\s+(.*)/.exec(line)) || []
    const [, mark, star, boxed = ''] = (!fenced && BOX.exec(line)) || []
    const text = boxed.replace(/^\*\*(\S+?)\*\*/, '$1').replace(/^\*\*(.*)\*\*$/, '$1')

    if (hashes) {
      if (hashes === '#') checklist.title ||= heading
      if (hashes === '##') section = heading
      open = undefined
    } else if (mark !== undefined && isTask.test(text)) {
      open = { text, done: /x/i.test(mark), optional: Boolean(star), indent, notes: [], section }
      checklist.items.push(open)
    } else if (open && line !== '') {
      const belongs =
        fenced || indent > open.indent || (!afterBlank && !/^\s*(---|\*\*)/.test(line))
      if (belongs) open.notes.push(line)
      else open = undefined
    }
    if (isFence) fenced = !fenced
    afterBlank = line === ''
  }
  return checklist
}

/** An item's notes without the indentation that they share. */
export function notesOf({ notes }: ChecklistItem): string {
  const shared = notes.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity)
  return notes.map((line) => line.slice(shared)).join('\n')
}
