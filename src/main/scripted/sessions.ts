import { join } from 'node:path'
import type { Stage } from './stage.ts'
import { readJson, replaceJson } from './state-files.ts'

export interface Tokens {
  input: number
  output: number
}

export interface Session {
  /** The position of the rule that it played last, or -1. */
  rule: number
  task: string | null
  cwd: string
  /** Summed over all its calls. */
  tokens: Tokens
}

const fileOf = ({ folder }: Stage, provider: string, id: string): string =>
  join(folder, 'sessions', provider, `${encodeURIComponent(id)}.json`)

export function findSession(stage: Stage, provider: string, id: string): Session | undefined {
  return readJson<Session>(fileOf(stage, provider, id))
}

export function saveSession(stage: Stage, provider: string, id: string, session: Session): void {
  replaceJson(fileOf(stage, provider, id), session)
}

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)
}
