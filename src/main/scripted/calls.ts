import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Provider } from './scenario.ts'

export interface CallStart {
  id: string
  provider: Provider
  pid: number
  startedAt: number
  /** The rule's name or position; null when no rule matched. */
  rule: string | null
  /** Counted from 1, also past the last turn; null when the call was refused and played none. */
  turn: number | null
  task: string | null
  session: string
  resumed: boolean
  readOnly: boolean
  cwd: string
  argv: string[]
  prompt: string
  /** The value of DOWNBEAT_SLOT. */
  slot: string | null
}

export interface CallFinish {
  id: string
  finishedAt: number
  ending: 'done' | 'answer' | 'limit' | 'fail' | 'overloaded' | 'signed-out' | 'context-full'
}

/** All that hooks have told the scripted agent so far in a call. */
interface CallNews {
  id: string
  heard: string[]
}

type CallRecord = CallStart | CallNews | CallFinish

/** A call that is still running, or was killed, has no `finishedAt` and no `ending`. */
export type ScriptedCall = CallStart & Partial<CallNews & CallFinish>

const logOf = (folder: string): string => join(folder, 'calls.jsonl')

/**
 * One append for each record keeps parallel agents apart. The leading newline ends whatever a
 * killed agent left half written.
 */
export function logCall(folder: string, record: CallRecord): void {
  appendFileSync(logOf(folder), `\n${JSON.stringify(record)}`)
}

/** Every call that the scenario in this folder has received, in the order in which they started. */
export function readCalls(folder: string): ScriptedCall[] {
  if (!existsSync(logOf(folder))) return []
  const calls = new Map<string, ScriptedCall>()
  for (const record of readFileSync(logOf(folder), 'utf8').split('\n').flatMap(parseRecord)) {
    if ('startedAt' in record) calls.set(record.id, record)
    else Object.assign(calls.get(record.id) ?? {}, record)
  }
  return [...calls.values()]
}

function parseRecord(line: string): CallRecord[] {
  try {
    return [JSON.parse(line)]
  } catch {
    // Blank, still being written, or cut short by a kill.
    return []
  }
}
