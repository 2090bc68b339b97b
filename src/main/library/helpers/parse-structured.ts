import { z } from 'zod'
import { parseJson } from '../../process/parse-json.ts'

export type Structured<Value> = { ok: true; value: Value } | { ok: false; error: string }

/**
 * Validates a text that is JSON, or else its last block fenced as JSON.
 * The error is worded so that it can go back to the model.
 */
export function parseStructured<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
): Structured<z.output<Schema>> {
  let json = parseJson(text)
  if (json === undefined) {
    const block = lastBlock(text)
    if (block === null) return { ok: false, error: 'The answer has no ```json block.' }
    try {
      json = JSON.parse(block)
    } catch (error) {
      return { ok: false, error: `The last \`\`\`json block is not valid JSON. ${String(error)}` }
    }
  }
  const parsed = schema.safeParse(json)
  if (parsed.success) return { ok: true, value: parsed.data }
  return {
    ok: false,
    error: `The answer does not fit its schema.\n${z.prettifyError(parsed.error)}`,
  }
}

function lastBlock(text: string): string | null {
  const opening = /```json(?=[ \t]*[\r\n[{])/gi
  let block: string | null = null
  while (opening.test(text)) {
    const end = closingFence(text, opening.lastIndex)
    block = text.slice(opening.lastIndex, end)
    opening.lastIndex = end
  }
  return block
}

/** A fence inside a JSON string is part of the string. */
function closingFence(text: string, from: number): number {
  let inString = false
  for (let at = from; at < text.length; at++) {
    if (text[at] === '"') inString = !inString
    // No JSON string spans lines, so a stray quote cannot swallow the blocks after it.
    else if (text[at] === '\n') inString = false
    else if (inString && text[at] === '\\') at++
    else if (!inString && text.startsWith('```', at)) return at
  }
  return text.length
}
