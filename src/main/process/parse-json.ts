/** The JSON in a text, or undefined: one bad line never ends a run. */
export function parseJson(text: string | null): unknown {
  try {
    return text === null ? undefined : JSON.parse(text.trim())
  } catch {
    return undefined
  }
}
