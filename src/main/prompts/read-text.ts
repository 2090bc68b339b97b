import { readFileSync, statSync } from 'node:fs'

/** A person's text file with LF endings and no BOM, or null if the path is not a file. */
export function readText(path: string): string | null {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null
  return decodeText(readFileSync(path))
}

/** UTF-8, or UTF-16 by its mark. With `fatal`, bytes that are neither throw a TypeError. */
export function decodeText(bytes: Buffer, options?: { fatal: boolean }): string {
  const mark = bytes.subarray(0, 2).toString('hex')
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8'
  return new TextDecoder(encoding, options).decode(bytes).replace(/\r\n?/g, '\n')
}
