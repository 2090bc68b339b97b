// Each of these gives '' for nothing, and `paragraphs` leaves that out.

export const code = (text: string): string => `\`${text}\``

export const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item}`).join('\n')

export const labelled = (label: string, items: readonly string[]): string =>
  items.length > 0 ? `${label}\n${bullets(items)}` : ''

export const section = (title: string, body: string): string => body && `## ${title}\n\n${body}`

export const paragraphs = (...parts: (string | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n')
