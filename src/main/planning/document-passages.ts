import type { Heading, Nodes, RootContent } from 'mdast'
import type { Passage } from '../../shared/plan/passages.ts'
import { parseMarkdown } from './parse-markdown.ts'

const STEP_LABEL = /^\W*(?:step|task)\s+\d[\w.]*\W*/i
const OTHER_LABEL = /^\W*(?:(?:phase|stage|part)\s+)?\d[\w.]*\W+/i
const BOX = /^\[([ xX])\]\s/

const sentences = new Intl.Segmenter('en', { granularity: 'sentence' })

/**
 * All that a faithful conversion keeps of a document. Steps are its numbered items, its checkboxes,
 * and what stands under a heading such as "Step 2". Ticked items are only counted.
 */
export function readPassages(markdown: string): { passages: Passage[]; done: number } {
  const passages: Passage[] = []
  let done = 0
  const sourceOf = (nodes: readonly Nodes[]): string =>
    markdown
      .slice(nodes[0]?.position?.start.offset ?? 0, nodes.at(-1)?.position?.end.offset ?? 0)
      .replace(/\s+/g, ' ')
  const add = (text: string, isStep: boolean): void => {
    if (/\p{L}/u.test(text)) passages.push({ text: text.trim(), isStep })
  }

  function read(node: Nodes, isStep: boolean): void {
    if (node.type === 'code') add(node.value.replace(/\s+/g, ' '), isStep)
    else if (node.type === 'html') {
      for (const text of sourceOf([node]).split(/<!--.*?-->|<[^<>]*>/)) add(text, isStep)
    } else if (node.type === 'paragraph') {
      for (const { segment } of sentences.segment(sourceOf([node]).replace(BOX, '')))
        add(segment, isStep)
    } else if (node.type === 'list') {
      for (const item of node.children) {
        const mark = BOX.exec(sourceOf(item.children.slice(0, 1)))?.[1]
        if (mark?.trim()) done++
        else readAll(item.children, isStep || node.ordered === true || mark !== undefined)
      }
    } else if (node.type === 'blockquote') readAll(node.children, isStep)
  }

  function readAll(nodes: readonly RootContent[], inStep: boolean): void {
    let step: Heading | undefined
    for (const [at, node] of nodes.entries()) {
      if (node.type !== 'heading') {
        read(node, inStep || step !== undefined)
        continue
      }
      const text = sourceOf(node.children)
      if (step && node.depth <= step.depth) step = undefined
      if (STEP_LABEL.test(text)) step ??= node
      const next = nodes[at + 1]
      const standsAlone = !next || (next.type === 'heading' && next.depth <= node.depth)
      const words = text.replace(STEP_LABEL, '').replace(OTHER_LABEL, '')
      // "Context" or "Files to change" only introduces what follows it.
      if (words !== text || standsAlone) add(words, inStep || step !== undefined)
    }
  }

  readAll(
    parseMarkdown(markdown.replace(/^---\n.*?\n---\n/s, (front) => '\n'.repeat(front.length)))
      .children,
    false,
  )
  return { passages, done }
}
