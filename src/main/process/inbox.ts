// A way to speak with a running job that needs no pipe, so that either side may be gone meanwhile.
// Each file is written once and whole. The keeper and the hook import this, so it uses only built-ins.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode } from './error-code.ts'
import { createOnce, jobFile, readRecord } from './job-files.ts'
import { readFrom } from './lines.ts'

/** A note is there only until it is taken, so that a shell can tell whether any waits. */
type Kind = 'note' | 'receipt' | 'request' | 'reply' | 'terms'

const PROOF_WITHIN_BYTES = 4 * 1024 * 1024

interface Receipt {
  text: string
  /** The note has arrived once the job's output holds this, from `offset` on. */
  proof: string
  offset: number
}

export const inboxOf = (dir: string): string => join(dir, 'inbox')
export const hasInbox = (dir: string): boolean => existsSync(inboxOf(dir))
export const openInbox = (dir: string): void => void mkdirSync(inboxOf(dir), { recursive: true })

export const inboxFile = (dir: string, name: string | number, kind: Kind): string =>
  join(inboxOf(dir), `${name}.${kind}`)

export function namesIn(dir: string, kind: Kind): string[] {
  try {
    return readdirSync(inboxOf(dir)).flatMap((file) =>
      file.endsWith(`.${kind}`) ? file.slice(0, -kind.length - 1) : [],
    )
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return []
    throw error
  }
}

/** In this order, since whoever takes a note writes its receipt before removing it. */
export const wasPosted = (dir: string, number: number): boolean =>
  existsSync(inboxFile(dir, number, 'note')) || existsSync(inboxFile(dir, number, 'receipt'))

/** A job's notes are numbered from 0. Posting a number again does nothing. */
export function postNote(dir: string, number: number, text: string): void {
  if (!wasPosted(dir, number)) createOnce(inboxFile(dir, number, 'note'), JSON.stringify(text))
}

/** The waiting notes, in order. Of any number of takers, one gets each. */
export function takeNotes(dir: string, proof: string): string[] {
  const offset = outputSize(dir)
  return namesIn(dir, 'note')
    .toSorted((a, b) => Number(a) - Number(b))
    .flatMap((number) => {
      const text = readRecord<string>(inboxFile(dir, number, 'note'))
      if (text === null) return []
      const receipt: Receipt = { text, proof, offset }
      const won = createOnce(inboxFile(dir, number, 'receipt'), JSON.stringify(receipt))
      rmSync(inboxFile(dir, number, 'note'), { force: true })
      return won ? text : []
    })
}

/** The note's text once it has arrived. One that was taken just as the job died never does. */
export function arrivedNote(dir: string, number: number): string | null {
  const receipt = readRecord<Receipt>(inboxFile(dir, number, 'receipt'))
  if (!receipt) return null
  const since = readFrom(jobFile(dir, 'output'), receipt.offset, PROOF_WITHIN_BYTES)
  return since.includes(receipt.proof) ? receipt.text : null
}

const outputSize = (dir: string): number =>
  statSync(jobFile(dir, 'output'), { throwIfNoEntry: false })?.size ?? 0
