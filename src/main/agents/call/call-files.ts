import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { errorCode } from '../../process/error-code.ts'
import { readRecord } from '../../process/job-files.ts'
import type { AgentCall, CallResult } from './call.ts'
import type { Invocation } from '../provider.ts'

const NAMES = {
  call: 'call.json',
  prompt: 'prompt.md',
  schema: 'schema.json',
  result: 'result.json',
}

/** What a call keeps in its directory, beside the files of its job. */
export const callFile = (dir: string, name: keyof typeof NAMES): string => join(dir, NAMES[name])

/** Enough to read a call's output in a process that did not start it. */
export type CallRecord = Pick<
  AgentCall,
  'provider' | 'model' | 'effort' | 'cwd' | 'level' | 'resume'
> &
  Pick<Invocation, 'payer' | 'tokensBefore'>

export const readCallRecord = (dir: string): CallRecord | null => readRecord(callFile(dir, 'call'))

/** Null until the call has been followed to its end. */
export const readResult = (dir: string): CallResult | null => readRecord(callFile(dir, 'result'))

/** Exactly what the agent was given, or null before the call has been made. */
export async function readPrompt(dir: string): Promise<string | null> {
  try {
    return await readFile(callFile(dir, 'prompt'), 'utf8')
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null
    throw error
  }
}
