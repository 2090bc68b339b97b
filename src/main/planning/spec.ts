import { InputError } from '../../shared/input-error.ts'
import { MEGABYTE, readInput, tooLarge } from './read-input.ts'

const MAX_SPEC_BYTES = MEGABYTE
const MAX_TITLE_LENGTH = 72

/** A spec as it was typed or pasted, with one kind of line ending. */
export function specFromText(text: string): string {
  if (Buffer.byteLength(text) > MAX_SPEC_BYTES) throw tooLarge('spec', MAX_SPEC_BYTES)
  const spec = text.replace(/\r\n?/g, '\n').trim()
  if (spec === '') throw new InputError('The spec is empty. Say what you want built.')
  return spec
}

export const specFromFile = (path: string): string =>
  specFromText(readInput(path, 'spec', MAX_SPEC_BYTES))

/** The spec's first line with words in it, after any front matter, without its Markdown. */
export function specTitle(spec: string): string {
  const [whole = '', front = ''] = /^---\n(.*?)\n---\n/s.exec(spec) ?? []
  const line =
    /^title:\s*["']?(.+?)["']?$/m.exec(front)?.[1] ??
    spec
      .slice(whole.length)
      .replace(/^\s*<!--.*?-->/s, '')
      .split('\n')
      .find((candidate) => /[\p{L}\p{N}]/u.test(candidate))
  const title = (line ?? '')
    .slice(0, 10 * MAX_TITLE_LENGTH)
    .replace(/^[\s#>*-]+|\s#+\s*$|\*\*|`/g, '')
    .replace(/\[([^\]]+)\]\([^)]*\)/g, '$1')
    .replace(/^(?:feature specification|specification|spec|feature|prd):\s*(?=\S)/i, '')
    .replace(/\s+/g, ' ')
    .trim()
  const letters = Array.from(new Intl.Segmenter().segment(title), ({ segment }) => segment)
  if (letters.length <= MAX_TITLE_LENGTH) return title || 'Untitled run'
  return `${letters.slice(0, MAX_TITLE_LENGTH).join('').replace(/ \S*$/, '')}…`
}
