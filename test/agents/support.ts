import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { callAgent } from '../../src/main/agents/call/call-agent.ts'
import type { AgentCall } from '../../src/main/agents/call/call.ts'
import { makeFakeSpawn, type FakeRun } from '../../src/main/library/helpers/fake-spawn.ts'
import { temporaryFolder } from '../support/repository.ts'

export const SESSION = '01a2ae10-fa3d-7603-ac7e-b068a96d580e'

/** Output of the real CLIs, recorded against a scripted model server. */
export const recording = (name: string): string =>
  readFileSync(join(import.meta.dirname, 'fixtures', `${name}.jsonl`), 'utf8')

export function aCall(provider: string, more: Partial<AgentCall> = {}): AgentCall {
  const dir = join(temporaryFolder(), 'call')
  return {
    dir,
    provider,
    cwd: temporaryFolder(),
    prompt: 'Do it.',
    level: 'edit',
    env: {},
    ...more,
  }
}

export async function fakeCall(
  provider: string,
  run: FakeRun = { reply: 'Done.' },
  more: Partial<AgentCall> = {},
) {
  const spawn = makeFakeSpawn([run])
  const call = aCall(provider, more)
  const result = await callAgent(call, { spawn })
  return { ...result, call, started: spawn.calls[0]! }
}

export const replay = (name: string, run: FakeRun = {}, more: Partial<AgentCall> = {}) =>
  fakeCall(name.split('-')[0]!, { stdout: recording(name), ...run }, more)

export const after = (args: readonly string[], flag: string): string =>
  args[args.indexOf(flag) + 1]!
