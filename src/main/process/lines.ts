// Most reads are of a few lines that were just written, and cost less than a trip to the thread
// pool would. So they are made directly, and the event loop gets its turn between chunks.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { errorCode } from './error-code.ts'

const LF = 0x0a
/** Small enough that handling one chunk never holds up the event loop for long. */
const CHUNK_BYTES = 128 * 1024
const MAX_LINE_BYTES = 32 * 1024 * 1024

export interface Line {
  start: number
  /** Just past the line feed. */
  end: number
  /** Null for a line too large to hold in memory. */
  text: string | null
}

/**
 * The lines from a byte offset onward, in batches. Bytes are split on LF and only then decoded.
 * A last line with no LF is still being written, unless the file is `complete`.
 */
export function linesAfter(path: string, from: number, complete: boolean): AsyncGenerator<Line[]> {
  return whileOpen(path, async function* (file, size) {
    let start = from
    for (let at = from; at < size; at += CHUNK_BYTES) {
      if (at > from) await nextTurn()
      const chunk = read(file, at, Math.min(at + CHUNK_BYTES, size))
      const lines: Line[] = []
      for (let lf = chunk.indexOf(LF); lf >= 0; lf = chunk.indexOf(LF, lf + 1)) {
        const end = at + lf + 1
        lines.push(start >= at ? cut(chunk, at, start, end) : readLine(file, start, end))
        start = end
      }
      yield lines
    }
    if (complete && start < size) yield [readLine(file, start, size)]
  })
}

/** The lines that end at or before a byte offset, last first, in batches. */
export function linesBefore(
  path: string,
  before: number,
  complete: boolean,
): AsyncGenerator<Line[]> {
  return whileOpen(path, async function* (file, size) {
    const top = Math.min(before, size)
    let end = complete && top === size ? size : null
    for (let to = top; to > 0; to -= CHUNK_BYTES) {
      if (to < top) await nextTurn()
      const at = Math.max(0, to - CHUNK_BYTES)
      const chunk = read(file, at, to)
      const lines: Line[] = []
      for (let lf = chunk.lastIndexOf(LF); lf >= 0; lf = chunk.subarray(0, lf).lastIndexOf(LF)) {
        const start = at + lf + 1
        if (end !== null && start < end) {
          lines.push(end <= to ? cut(chunk, at, start, end) : readLine(file, start, end))
        }
        end = start
      }
      yield lines
    }
    if (end) yield [readLine(file, 0, end)]
  })
}

/** The last bytes of a file as text, or '' if it is missing. */
export function readTail(path: string, bytes: number): { text: string; truncated: boolean } {
  const file = openIfPresent(path)
  if (file === null) return { text: '', truncated: false }
  try {
    const { size } = fstatSync(file)
    const tail = read(file, Math.max(0, size - bytes), size)
    const truncated = size > bytes
    // The cut may fall inside a character, whose remaining bytes all start with the bits 10.
    const first = truncated ? tail.findIndex((byte) => byte >> 6 !== 0b10) : 0
    return { text: tail.toString('utf8', Math.max(first, 0)), truncated }
  } finally {
    closeSync(file)
  }
}

/** At most this many bytes of a file from an offset onward, and none if it is missing. */
export function readFrom(path: string, from: number, bytes: number): Buffer {
  const file = openIfPresent(path)
  if (file === null) return Buffer.alloc(0)
  try {
    return read(file, from, Math.max(from, Math.min(from + bytes, fstatSync(file).size)))
  } finally {
    closeSync(file)
  }
}

/** A missing file has no lines. The file is closed also when the reader stops early. */
async function* whileOpen(
  path: string,
  batches: (file: number, size: number) => AsyncGenerator<Line[]>,
): AsyncGenerator<Line[]> {
  const file = openIfPresent(path)
  if (file === null) return
  try {
    yield* batches(file, fstatSync(file).size)
  } finally {
    closeSync(file)
  }
}

function cut(chunk: Buffer, at: number, start: number, end: number): Line {
  return { start, end, text: chunk.toString('utf8', start - at, end - at) }
}

function readLine(file: number, start: number, end: number): Line {
  if (end - start > MAX_LINE_BYTES) return { start, end, text: null }
  return cut(read(file, start, end), start, start, end)
}

function read(file: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start)
  return buffer.subarray(0, readSync(file, buffer, { position: start }))
}

function openIfPresent(path: string): number | null {
  try {
    return openSync(path, 'r')
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null
    throw error
  }
}
