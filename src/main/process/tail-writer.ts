import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'

/** Appends to a file, and cuts it to just over `keepBytes` whenever it has grown to twice that. */
export function createTailWriter(path: string, keepBytes: number): (chunk: Buffer) => void {
  let size = 0
  return (chunk) => {
    appendFileSync(path, chunk)
    size += chunk.length
    if (size <= 2 * keepBytes) return
    // The one byte over lets a reader of `keepBytes` see that something came before.
    size = keepBytes + 1
    // In place, because Windows refuses to rename over a file that a reader has open.
    writeFileSync(path, readFileSync(path).subarray(-size))
  }
}
