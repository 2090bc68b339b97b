import { randomUUID } from 'node:crypto'
import { linkSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode } from './error-code.ts'
import type { ProcessIdentity } from './identity.ts'
import type { Claim, Exit } from './job.ts'

const NAMES = {
  job: 'job.json',
  claim: 'claim.json',
  child: 'child.json',
  stop: 'stop',
  exit: 'exit.json',
  output: 'output.log',
  stderr: 'stderr.log',
}

export const jobFile = (dir: string, name: keyof typeof NAMES): string => join(dir, NAMES[name])

export const readClaim = (dir: string): Claim | null => readRecord(jobFile(dir, 'claim'))
export const readChild = (dir: string): ProcessIdentity | null => readRecord(jobFile(dir, 'child'))
export const readExit = (dir: string): Exit | null => readRecord(jobFile(dir, 'exit'))

/** Records the exit unless there is one already, and returns the one that stands. */
export function recordExit(dir: string, exit: Exit): Exit {
  const path = jobFile(dir, 'exit')
  if (createOnce(path, JSON.stringify(exit))) return exit
  return readExit(dir) ?? exit
}

/** One of our own JSON files, or null if it is missing or a power cut has left it empty. */
export function readRecord<T>(path: string): T | null {
  try {
    // Only the functions below write these files, whole and from the same types.
    return JSON.parse(readFileSync(path, 'utf8')) as T
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return null
    throw error
  }
}

/** Of any number of processes that race here, one gets true. The file appears complete. */
export function createOnce(path: string, content: string): boolean {
  const draft = `${path}.${randomUUID()}.tmp`
  try {
    writeFileSync(draft, content, { flush: true })
    linkSync(draft, path)
    return true
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false
    throw error
  } finally {
    rmSync(draft, { force: true })
  }
}

/** A reader sees the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${randomUUID()}.tmp`
  writeFileSync(draft, content)
  renameSync(draft, path)
}
