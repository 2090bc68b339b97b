import type { IncomingHttpHeaders } from 'node:http'
import type { Limit, Windows } from '../../../src/main/scripted/account.ts'
import type { Action } from '../../../src/main/scripted/beats.ts'
import type { Billing, Provider } from '../../../src/main/scripted/scenario.ts'
import type { Tokens } from '../../../src/main/scripted/sessions.ts'
import type { Failure } from '../../../src/main/scripted/take.ts'

/** What a request to the model tells about the call that it belongs to. */
export interface Conversation {
  session: string
  /** What the CLI was asked in this session so far, without the texts that it adds itself. */
  prompts: string[]
  cwd: string
  readOnly: boolean
}

export type Send = (type: string, data?: object) => void

/** One streamed answer of the model. It ends with one of the last four methods. */
export interface Reply {
  say(text: string): void
  think(text: string): void
  act(action: Action, cwd: string): void
  answer(answer: object): void
  /** Makes the CLI ask again, since an error can only come in place of a whole answer. */
  pause(): void
  stop(): void
}

/** One provider's HTTP interface. */
export interface Dialect {
  provider: Provider
  read(body: string, headers: IncomingHttpHeaders): Conversation
  reply(send: Send, body: string, tokens: Tokens): Reply
  quotaHeaders(
    windows: Windows | null,
    billing: Billing,
    limit: Limit | null,
  ): Record<string, string | number>
  failure(failure: Failure): { status: number; body: object } | { events: [string, object][] }
}

export const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`

export const lastMatch = (texts: string[], pattern: RegExp) =>
  texts.map((text) => pattern.exec(text)?.[1]).findLast((found) => found !== undefined)
