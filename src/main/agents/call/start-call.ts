import { mkdirSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError } from '../../../shared/input-error.ts'
import { replaceFile } from '../../process/job-files.ts'
import type { Job } from '../../process/job.ts'
import { hasStarted, startJob } from '../../process/supervisor.ts'
import { callFile, type CallRecord } from './call-files.ts'
import { type AgentCall, type CallOptions, STALL_MS, TOOL_STALLS, type Verdict } from './call.ts'
import type { Cli } from './cli.ts'
import { withInstructions } from '../../prompts/instructions.ts'
import type { Provider } from '../provider.ts'
import { isSessionId } from './session.ts'
import { notFound } from './status.ts'

const MINUTE = 60_000
const TIMEOUT_MS = 120 * MINUTE
const START_MS = 3 * MINUTE
const GRACE_MS = 10_000

/** Starts the agent, or gives the verdict that refuses it. A refusal leaves the directory usable. */
export async function startCall(
  provider: Provider,
  call: AgentCall,
  cli: Cli | null,
  { signal, spawn }: CallOptions,
): Promise<Verdict | null> {
  validate(provider, call)
  const { dir, cwd, model, effort, level, resume } = call
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    return { kind: 'failed', message: `The folder ${cwd} does not exist.` }
  }
  // Codex would take anything else for the name of a new thread, and Claude for a search.
  if (resume !== undefined && !isSessionId(resume)) {
    return { kind: 'session-unknown', message: `"${resume}" is not a session id.` }
  }
  if (!cli && !spawn) return { kind: 'needs-sign-in', ...notFound(provider, call.env) }
  const obstacle = provider.obstacle?.(call, process.platform)
  if (obstacle) return { kind: 'failed', message: obstacle }

  mkdirSync(dir, { recursive: true })
  const invocation = await provider.prepare(call, cli)
  signal?.throwIfAborted()
  if (hasStarted(dir)) return null
  if ('kind' in invocation) return invocation

  const { payer, tokensBefore } = invocation
  const record: CallRecord = {
    provider: provider.id,
    model,
    effort,
    cwd,
    level,
    resume,
    payer,
    tokensBefore,
  }
  replaceFile(callFile(dir, 'call'), JSON.stringify(record, null, 2))
  replaceFile(callFile(dir, 'prompt'), promptOf(provider, call))

  const { timeoutMs = TIMEOUT_MS, stallMs = STALL_MS } = call
  const job: Job = {
    dir,
    command: cli?.command ?? provider.id,
    args: [...(cli?.args ?? []), ...invocation.args],
    cwd: resolve(cwd),
    env: { ...(cli?.env ?? provider.environment(call.env, call.billing ?? {})), ...invocation.env },
    stdin: callFile(dir, 'prompt'),
    timeoutMs,
    watch: {
      rules: provider.rules(call.billing ?? {}),
      startMs: START_MS,
      stallMs,
      toolStallMs: TOOL_STALLS * stallMs,
      graceMs: Math.min(GRACE_MS, stallMs),
    },
  }
  await (spawn ?? startJob)(job)
  return null
}

function validate(provider: Provider, call: AgentCall): void {
  if (call.prompt.trim() === '') throw new InputError('The prompt is empty.')
  if (call.model !== undefined && !/^[^\s-]\S*$/.test(call.model)) {
    throw new InputError(`"${call.model}" is not the name of a model.`)
  }
  for (const name of ['timeoutMs', 'stallMs'] as const) {
    const value = call[name]
    if (value !== undefined && !(Number.isFinite(value) && value > 0)) {
      throw new InputError(`${name} must be a positive number, not ${value}.`)
    }
  }
  if (call.schema && call.schema.type !== 'object') {
    throw new InputError('A schema for an answer must have an object at its root.')
  }
  if ((call.level === 'sandbox') !== (call.sandbox !== undefined)) {
    throw new InputError('The level "sandbox" and a policy for it must be given together.')
  }
  provider.validate(call)
}

function promptOf(provider: Provider, call: AgentCall): string {
  // Claude runs a prompt that starts with a slash as one of its own commands.
  const prompt = /^\s*\//.test(call.prompt) ? `Your instructions:\n\n${call.prompt}` : call.prompt
  return call.resume ? prompt : withInstructions(prompt, call.cwd, provider.ownInstructions(call))
}
