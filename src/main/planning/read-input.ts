import { readFileSync, statSync } from 'node:fs'
import { InputError } from '../../shared/input-error.ts'
import { decodeText } from '../prompts/read-text.ts'

export const MEGABYTE = 1024 * 1024

type Input = 'spec' | 'plan'

/** The text of a file that a person named. Its size is checked before any of it is read. */
export function readInput(path: string, what: Input, maxBytes: number): string {
  const bytes = reading(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) throw new InputError(`There is no file at ${path}. Check the path of the ${what}.`)
    if (!stats.isFile())
      throw new InputError(`${path} is not a file. Name the file that holds the ${what}.`)
    if (stats.size > maxBytes) throw tooLarge(what, maxBytes)
    return readFileSync(path)
  })
  return inputText(bytes, path, what)
}

/** An old code page is refused: which one it is cannot be told, and agents would get the wrong words. */
export function inputText(bytes: Buffer, source: string, what: Input): string {
  const text = decodeText(bytes)
  if (text.includes('\0') || text.startsWith('%PDF-')) {
    throw new InputError(`${source} is not a text file. Save the ${what} as plain text in UTF-8.`)
  }
  try {
    return decodeText(bytes, { fatal: true })
  } catch {
    let line = 1
    for (let at = text.indexOf('\uFFFD'); at >= 0; at--) if (text[at] === '\n') line++
    throw new InputError(`${source} is not UTF-8, from line ${line}. Save the ${what} as UTF-8.`)
  }
}

export const tooLarge = (what: string, maxBytes: number): InputError =>
  new InputError(
    `The ${what} is larger than the limit of ${maxBytes / MEGABYTE} MB. Split it into several runs.`,
  )

function reading<Value>(path: string, read: () => Value): Value {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error
    throw new InputError(
      `${path} cannot be read (${String(error.code)}). Check its path and permissions.`,
    )
  }
}
