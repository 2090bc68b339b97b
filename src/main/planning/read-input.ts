import { statSync } from 'node:fs'
import { InputError } from '../../shared/input-error.ts'
import { readText } from '../agents/read-text.ts'

export const MEGABYTE = 1024 * 1024

/** The text of a file that a person named. Its size is checked before any of it is read. */
export function readInput(path: string, what: 'spec' | 'plan', maxBytes: number): string {
  const text = reading(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) throw new InputError(`There is no file at ${path}. Check the path of the ${what}.`)
    if (stats.size > maxBytes) throw tooLarge(what, maxBytes)
    return readText(path)
  })
  if (text === null)
    throw new InputError(`${path} is not a file. Name the file that holds the ${what}.`)
  if (text.includes('\0') || text.startsWith('%PDF-')) {
    throw new InputError(`${path} is not a text file. Save the ${what} as plain text in UTF-8.`)
  }
  return text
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
