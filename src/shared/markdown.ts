// Each of these gives '' for nothing, and `paragraphs` leaves that out.

export const code = (text: string): string => `\`${text}\``

/** No text can close the fence, which is longer than any run of backticks in it. */
export function fenced(text: string): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length))
  const fence = '`'.repeat(longest + 1)
  return text && `${fence}\n${text}\n${fence}`
}

export const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item}`).join('\n')

export const labelled = (label: string, items: readonly string[]): string =>
  items.length > 0 ? `${label}\n${bullets(items)}` : ''

export const section = (title: string, body: string): string => body && `## ${title}\n\n${body}`

export const paragraphs = (...parts: (string | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n')
