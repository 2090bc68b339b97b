/** The spec on screen, and the texts that a file or an issue has pushed aside. */
export interface SpecTexts {
  spec: string
  /** The latest first. */
  replaced: string[]
  /** What was last read. Unless it has been edited, it can be read again and need not be kept. */
  read: string | null
}

const ownText = ({ spec, read }: SpecTexts): string[] =>
  spec.trim() && spec !== read ? [spec] : []

export const replaceSpec = (texts: SpecTexts, read: string): SpecTexts => ({
  spec: read,
  read,
  replaced: [...new Set([...ownText(texts), ...texts.replaced])].filter((text) => text !== read),
})

/** Goes round: what was typed on screen joins the end of the line. */
export function bringBack(texts: SpecTexts): SpecTexts {
  const [spec = '', ...replaced] = [...texts.replaced, ...ownText(texts)]
  return { spec, replaced, read: null }
}
