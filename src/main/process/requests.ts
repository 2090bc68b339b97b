// What a job asks of a person through its inbox. A request has one answer, ever, so a person's and
// the lapse of its time cannot both count.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { inboxFile, inboxOf, namesIn } from './inbox.ts'
import { createOnce, readRecord } from './job-files.ts'
import { createWakeups } from './wakeups.ts'

export interface Request {
  id: string
  action: 'run' | 'write' | 'read' | 'use'
  /** A command, a path, or another tool with its input. */
  target: string
  /** When it lapses, in epoch milliseconds. */
  until: number
}

export type Reply =
  /** `by` names the decision that it came from. `prefixes` are commands to allow from now on. */
  | { kind: 'allow'; by: string; prefixes: string[] }
  | { kind: 'deny'; by: string; message: string }
  /** After either of these the job ends. `restart`: a new one would not have to ask. */
  | { kind: 'lapsed' | 'restart' }

export interface Terms {
  /** How long a request waits. */
  patienceMs: number
  /** The prefixes that people had allowed when the job began. */
  allowed: string[]
}

const TICK_MS = 250

export const setTerms = (dir: string, terms: Terms): void =>
  void createOnce(inboxFile(dir, 'job', 'terms'), JSON.stringify(terms))

export const termsOf = (dir: string): Terms =>
  readRecord(inboxFile(dir, 'job', 'terms')) ?? { patienceMs: 0, allowed: [] }

export const replyTo = (dir: string, id: string): Reply | null =>
  readRecord(inboxFile(dir, id, 'reply'))

/** False if the request has its reply already. */
export const reply = (dir: string, id: string, answer: Reply): boolean =>
  createOnce(inboxFile(dir, id, 'reply'), JSON.stringify(answer))

/** Oldest first. */
export const requestsIn = (dir: string): Request[] =>
  namesIn(dir, 'request')
    .flatMap((id) => readRecord<Request>(inboxFile(dir, id, 'request')) ?? [])
    .toSorted((a, b) => a.until - b.until)

export const waitsForPerson = (dir: string): boolean =>
  namesIn(dir, 'request').some(
    (id) =>
      !existsSync(inboxFile(dir, id, 'reply')) &&
      Date.now() < (readRecord<Request>(inboxFile(dir, id, 'request'))?.until ?? 0),
  )

/** The job keeps the time itself, so that it does not wait for ever on an app that is closed. */
export async function ask(dir: string, wanted: Pick<Request, 'action' | 'target'>): Promise<Reply> {
  const request: Request = {
    ...wanted,
    id: randomUUID(),
    until: Date.now() + termsOf(dir).patienceMs,
  }
  const wakeups = createWakeups([inboxOf(dir)], TICK_MS)
  try {
    createOnce(inboxFile(dir, request.id, 'request'), JSON.stringify(request))
    for (; ; await wakeups.next()) {
      if (Date.now() >= request.until) reply(dir, request.id, { kind: 'lapsed' })
      const answer = replyTo(dir, request.id)
      if (answer) return answer
    }
  } finally {
    wakeups.close()
  }
}
