/** The operations in a file that holds one JSON array, or one JSON object on each line. */
export function parseBatchFile(content) {
  const text = content.replace(/^\uFEFF/, '')
  if (text.trimStart().startsWith('[')) return parse(text, 'The file')
  return text
    .split(/\r?\n/)
    .flatMap((line, index) => (line.trim() ? [parse(line, `Line ${index + 1}`)] : []))
}

function parse(json, place) {
  try {
    return JSON.parse(json)
  } catch (cause) {
    throw new Error(`${place} is not valid JSON.`, { cause })
  }
}
