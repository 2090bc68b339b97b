import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/input-error.ts'
import { createOnce, replaceFile } from '../../process/job-files.ts'
import { hasStarted } from '../../process/supervisor.ts'
import type { Verdict } from '../../agents/call/call.ts'
import { sleepUntil, systemClock } from './clock.ts'
import type { Llm, LlmRequest, LlmResult } from './llm.ts'
import { waitForLimitReset, type Limit, type LimitWaitOptions } from './wait-for-limit-reset.ts'

const FAULT_BACKOFF_MS = 15_000
const RESUMED = 'You were interrupted. Go on with the request below from where you stopped.'
const RESTARTED =
  'An earlier session was interrupted. Look for work that it has already done on the request below.'
const RESTARTABLE: Verdict['kind'][] = [
  'passing-fault',
  'stalled',
  'lost',
  'context-full',
  'session-unknown',
]

export interface ArtifactRequest
  extends Omit<LlmRequest, 'resume'>, Pick<LimitWaitOptions, 'maxWaitMs' | 'onWait' | 'clock'> {
  /** Names this request. Each attempt gets a folder in it, with `prompt.md` and `response.md`. */
  dir: string
  /** The session to continue for each provider, as an earlier result gave them. */
  sessions?: Readonly<Record<string, string>>
  /** How many stalls, faults and lost sessions to get over. 3 by default. Limits do not count. */
  maxRestarts?: number
}

export interface ArtifactResult extends LlmResult {
  /** Those of the request, with this provider's brought up to date. */
  sessions: Record<string, string>
  /** The folder of each attempt. `tokens` is their sum. */
  attempts: string[]
}

/**
 * Sees a request through usage limits, stalls and lost sessions. Called again with the same `dir`,
 * as after a crash, it replays the finished attempts and reattaches to a running one.
 */
export async function invokeWithArtifacts(
  llm: Llm,
  request: ArtifactRequest,
): Promise<ArtifactResult> {
  const { dir, signal, maxWaitMs, onWait, maxRestarts = 3, clock = systemClock } = request
  const folderOf = (attempt: number): string => join(dir, `attempt-${attempt}`)
  bindToRequest(dir, request.prompt)

  const { id } = llm.provider
  const sessions = { ...request.sessions }
  const tokens = { input: 0, cached: 0, output: 0 }
  const attempts: string[] = []
  let restarts = 0
  let begun = false
  for (let attempt = 1; ; attempt++) {
    const folder = folderOf(attempt)
    const resume = sessions[id]
    const prompt = begun ? `${resume ? RESUMED : RESTARTED}\n\n${request.prompt}` : request.prompt
    const replayed = hasStarted(folder)
    const result = await llm.invoke({ ...request, dir: folder, prompt, resume })
    const { verdict, sessionId, endedAt } = result
    mkdirSync(folder, { recursive: true })
    replaceFile(
      join(folder, 'response.md'),
      verdict.kind === 'done' ? result.resultText : verdict.message,
    )

    attempts.push(folder)
    for (const key of ['input', 'cached', 'output'] as const) tokens[key] += result.tokens[key]
    if (sessionId && verdict.kind !== 'context-full') sessions[id] = sessionId
    else delete sessions[id]
    begun ||= sessionId !== null
    const restartable = RESTARTABLE.includes(verdict.kind) && restarts++ < maxRestarts

    if (hasStarted(folderOf(attempt + 1))) continue
    // What stopped an earlier invocation from outside may no longer hold.
    if (replayed && ['cancelled', 'needs-sign-in', 'billing-stop'].includes(verdict.kind)) continue
    if (verdict.kind === 'limited') {
      const options = { since: endedAt, maxWaitMs, onWait, signal, clock }
      if (await waitForLimitReset(verdict, { ...options, probe: () => probe(llm, request) }))
        continue
    }
    if (!restartable) return { ...result, tokens, sessions, attempts }
    if (verdict.kind === 'passing-fault') {
      await sleepUntil(endedAt + FAULT_BACKOFF_MS * 2 ** (restarts - 1), clock, signal)
    }
  }
}

/** Without this, a new prompt in an old folder would silently get the old answer. */
function bindToRequest(dir: string, prompt: string): void {
  mkdirSync(dir, { recursive: true })
  const path = join(dir, 'request.md')
  if (!createOnce(path, prompt) && readFileSync(path, 'utf8') !== prompt.toWellFormed()) {
    throw new InputError(
      `${dir} holds the answer to another prompt. Give each request a folder of its own.`,
    )
  }
}

/** A session of its own, so that probing neither pays for the long context nor adds to it. */
async function probe(llm: Llm, { cwd, signal }: ArtifactRequest): Promise<Limit | null> {
  const { verdict } = await llm.invoke({
    prompt: 'Reply with only: OK',
    mode: 'read-only',
    cwd,
    signal,
  })
  if (verdict.kind === 'limited') return verdict
  return verdict.kind === 'passing-fault' ? { until: null } : null
}
