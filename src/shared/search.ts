/** A phrase in double quotes, or else a word. */
const TERM = /"([^"]+)"|\S+/g

export interface Search {
  /** Whether the texts, between them, hold every word. An empty search is held by anything. */
  matches: (...texts: (string | null | undefined)[]) => boolean
  /** Where the first word starts, in the text as composed by NFC. */
  indexIn: (text: string) => number
}

/** What every search and filter means by what is typed: all its words, in any order and case. */
export function searchFor(typed: string): Search {
  const patterns = [...typed.normalize().matchAll(TERM)].map(
    ([word, phrase = word]) => new RegExp(phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu'),
  )
  return {
    matches(...texts) {
      const text = texts.join('\n').normalize()
      return patterns.every((pattern) => pattern.test(text))
    },
    indexIn: (text) => text.normalize().search(patterns[0] ?? ''),
  }
}
