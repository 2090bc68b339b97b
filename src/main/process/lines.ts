import { open, type FileHandle } from 'node:fs/promises'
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
export async function* linesAfter(
  path: string,
  from: number,
  complete: boolean,
): AsyncGenerator<Line[]> {
  const file = await openIfPresent(path)
  if (!file) return
  try {
    const { size } = await file.stat()
    let start = from
    for (let at = from; at < size; at += CHUNK_BYTES) {
      const chunk = await read(file, at, Math.min(at + CHUNK_BYTES, size))
      const lines: Line[] = []
      for (let lf = chunk.indexOf(LF); lf >= 0; lf = chunk.indexOf(LF, lf + 1)) {
        const end = at + lf + 1
        lines.push(start >= at ? cut(chunk, at, start, end) : await readLine(file, start, end))
        start = end
      }
      yield lines
    }
    if (complete && start < size) yield [await readLine(file, start, size)]
  } finally {
    await file.close()
  }
}

/** The lines that end at or before a byte offset, last first, in batches. */
export async function* linesBefore(
  path: string,
  before: number,
  complete: boolean,
): AsyncGenerator<Line[]> {
  const file = await openIfPresent(path)
  if (!file) return
  try {
    const { size } = await file.stat()
    const top = Math.min(before, size)
    let end = complete && top === size ? size : null
    for (let to = top; to > 0; to -= CHUNK_BYTES) {
      const at = Math.max(0, to - CHUNK_BYTES)
      const chunk = await read(file, at, to)
      const lines: Line[] = []
      for (let lf = chunk.lastIndexOf(LF); lf >= 0; lf = chunk.subarray(0, lf).lastIndexOf(LF)) {
        const start = at + lf + 1
        if (end !== null && start < end) {
          lines.push(end <= to ? cut(chunk, at, start, end) : await readLine(file, start, end))
        }
        end = start
      }
      yield lines
    }
    if (end) yield [await readLine(file, 0, end)]
  } finally {
    await file.close()
  }
}

/** The last bytes of a file as text, or '' if it is missing. */
export async function readTail(
  path: string,
  bytes: number,
): Promise<{ text: string; truncated: boolean }> {
  const file = await openIfPresent(path)
  if (!file) return { text: '', truncated: false }
  try {
    const { size } = await file.stat()
    const tail = await read(file, Math.max(0, size - bytes), size)
    const truncated = size > bytes
    // The cut may fall inside a character, whose remaining bytes all start with the bits 10.
    const first = truncated ? tail.findIndex((byte) => byte >> 6 !== 0b10) : 0
    return { text: tail.toString('utf8', Math.max(first, 0)), truncated }
  } finally {
    await file.close()
  }
}

function cut(chunk: Buffer, at: number, start: number, end: number): Line {
  return { start, end, text: chunk.toString('utf8', start - at, end - at) }
}

async function readLine(file: FileHandle, start: number, end: number): Promise<Line> {
  if (end - start > MAX_LINE_BYTES) return { start, end, text: null }
  return cut(await read(file, start, end), start, start, end)
}

async function read(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), {
    position: start,
  })
  return buffer.subarray(0, bytesRead)
}

async function openIfPresent(path: string): Promise<FileHandle | null> {
  try {
    return await open(path)
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null
    throw error
  }
}
