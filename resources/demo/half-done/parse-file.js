/** The operations in a file that holds one JSON array, or one JSON object on each line. */
export function parseBatchFile(content) {
  const text = content.replace(/^\uFEFF/, '')
  if (text.trimStart().startsWith('[')) return JSON.parse(text)
  return text.split(/\r?\n/).flatMap((line) => (line.trim() ? [JSON.parse(line)] : []))
}
