import type { Nodes } from 'mdast'
import { parseMarkdown } from '../parse-markdown.ts'

export interface Block {
  kind: 'heading' | 'text' | 'quoted' | 'rule'
  /** Of its first line, from 1. */
  line: number
  /** As they were typed, with their bullets and indentation. */
  lines: string[]
}

// The parser's time grows with the square of a list's length, so it is given a stretch at a time.
const STRETCH = 200

/** The paragraphs, headings and rules of a document, and as `quoted` its code and comments. */
export function* readBlocks(lines: readonly string[]): Generator<Block> {
  let from = 0
  let length = STRETCH
  while (from < lines.length) {
    const blocks = parse(lines.slice(from, from + length), from)
    const isLast = from + length >= lines.length
    // The last block may go on beyond the stretch, so the next stretch starts with it.
    const next = isLast ? lines.length : (blocks.at(-1)?.line ?? from + length + 1) - 1
    yield* isLast ? blocks : blocks.slice(0, -1)
    length = next === from ? length * 2 : STRETCH
    from = next
  }
}

function parse(lines: readonly string[], offset: number): Block[] {
  const blocks: Block[] = []
  const waiting: Nodes[] = [parseMarkdown(lines.join('\n'))]
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const kind = kindOf(node)
    if (kind && node.position) {
      const { start, end } = node.position
      // A fence that is never closed ends at the start of the line that follows its list item.
      const last = end.column === 1 && end.line > start.line ? end.line - 1 : end.line
      blocks.push({ kind, line: offset + start.line, lines: lines.slice(start.line - 1, last) })
    } else if ('children' in node) waiting.push(...node.children.toReversed())
  }
  return blocks
}

function kindOf(node: Nodes): Block['kind'] | undefined {
  if (node.type === 'html') return node.value.trimStart().startsWith('<!--') ? 'quoted' : 'text'
  if (node.type === 'code') return 'quoted'
  if (node.type === 'paragraph') return 'text'
  if (node.type === 'thematicBreak') return 'rule'
  return node.type === 'heading' ? 'heading' : undefined
}
