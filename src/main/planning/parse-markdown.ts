import type { Root } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'

/**
 * Inline marks stay as typed, or `__init__.py` would turn bold. Plans are indented loosely, so
 * indentation does not make code.
 */
const IGNORED = [
  'attention',
  'autolink',
  'characterEscape',
  'characterReference',
  'codeText',
  'htmlText',
  'labelStartImage',
  'labelStartLink',
  'labelEnd',
  'hardBreakEscape',
  'codeIndented',
]

/** The blocks of a plan in Markdown. Their words are read from the source, by position. */
export const parseMarkdown = (markdown: string): Root =>
  fromMarkdown(markdown, { extensions: [{ disable: { null: IGNORED } }] })
