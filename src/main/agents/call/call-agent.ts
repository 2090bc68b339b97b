import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { createOnce, jobFile } from '../../process/job-files.ts'
import { readTail, type Line } from '../../process/lines.ts'
import { parseJson } from '../../process/parse-json.ts'
import { followJob, hasStarted } from '../../process/supervisor.ts'
import { callFile, readCallRecord, readResult } from './call-files.ts'
import type { AgentCall, CallOptions, CallResult, Verdict } from './call.ts'
import { findCli } from './cli.ts'
import { eventsOfLine } from '../transcript/display.ts'
import { nothingSeen, type Provider, type Seen } from '../provider.ts'
import { providers } from '../registry.ts'
import { startCall } from './start-call.ts'
import { verdictOf } from './verdict.ts'

const STDERR_BYTES = 16 * 1024

/**
 * Makes one call and gives its verdict. It never retries or waits for a limit.
 * With a directory that has been used, it reattaches to that call or collects its result.
 */
export async function callAgent(call: AgentCall, options: CallOptions = {}): Promise<CallResult> {
  // A call that is under way keeps its CLI, even if the settings have changed since.
  const earlier = hasStarted(call.dir) ? readCallRecord(call.dir)?.provider : undefined
  return callProvider(providers.get(earlier ?? call.provider), call, options)
}

export async function callProvider(
  provider: Provider,
  given: AgentCall,
  options: CallOptions,
): Promise<CallResult> {
  const { signal, onEvent, onQuota, spawn } = options
  signal?.throwIfAborted()
  const call = { ...given, dir: resolve(given.dir), cwd: resolve(given.cwd) }
  const collected = readResult(call.dir)
  if (collected && !onEvent) return collected

  const env = provider.environment(call.env, call.billing ?? {})
  const cli = spawn ? null : findCli(provider.id, env, call.cwd)
  if (!hasStarted(call.dir)) {
    const refusal = await startCall(provider, call, cli, options)
    const now = Date.now()
    const seen = { ...nothingSeen(), sessionId: call.resume ?? null }
    if (refusal) return resultOf(refusal, seen, { startedAt: now, endedAt: now })
  }

  const record = readCallRecord(call.dir)
  const reader = provider.createReader()
  const { seen } = reader
  seen.payer = record?.payer ?? null
  seen.sessionId = record?.resume ?? call.resume ?? null
  const onLines = (lines: Line[]): void => {
    const { quota } = seen
    for (const line of lines) {
      const value = parseJson(line.text)
      reader.read(value)
      if (onEvent) for (const event of eventsOfLine(provider, call.cwd, line, value)) onEvent(event)
    }
    if (seen.quota !== quota && !collected) onQuota?.(seen.quota)
  }
  const exit = await followJob(call.dir, { signal, onLines })
  if (collected) return collected

  const { text: stderr } = readTail(jobFile(call.dir, 'stderr'), STDERR_BYTES)
  const { endedAt } = exit
  const own = await reader.finish({ call, invocation: record ?? {}, stderr, endedAt, cli })
  const result = resultOf(verdictOf({ provider, exit, own, seen, stderr }), seen, exit)
  // Finishing looks at things that change, such as the quota. The first answer is the answer.
  if (existsSync(call.dir))
    createOnce(callFile(call.dir, 'result'), JSON.stringify(result, null, 2))
  return readResult(call.dir) ?? result
}

function resultOf(
  verdict: Verdict,
  { retrying: _retrying, model: _model, ...seen }: Seen,
  { startedAt, endedAt }: Pick<CallResult, 'startedAt' | 'endedAt'>,
): CallResult {
  const sessionId = verdict.kind === 'session-unknown' ? null : seen.sessionId
  return { verdict, ...seen, sessionId, startedAt, endedAt }
}
