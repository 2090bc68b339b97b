import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { callAgent } from '../../src/main/agents/call/call-agent.ts'
import type { AgentCall } from '../../src/main/agents/call/call.ts'
import { readCalls } from '../../src/main/scripted/calls.ts'
import type { Provider, Scenario } from '../../src/main/scripted/scenario.ts'
import type { TranscriptEvent } from '../../src/shared/transcript.ts'
import { builtAgents } from '../support/built.ts'
import { startRealClis } from '../support/real-clis.ts'
import { createRepository, temporaryFolder, type Files } from '../support/repository.ts'

export const PROVIDERS = ['claude', 'codex'] as const

export type Player = ReturnType<typeof scriptedPlayer>

/** The real CLI behind its adapter, in a new repository. */
export async function realPlayer(provider: Provider, scenario: Scenario, files?: Files) {
  const clis = await startRealClis(scenario)
  onTestFinished(() => clis.close())
  return {
    ...player(provider, clis.env, clis.folder, files),
    requests: clis.requests,
    home: clis.home,
  }
}

/** The same with the scripted agent in place of the CLI. */
export function scriptedPlayer(provider: Provider, scenario: Scenario, files?: Files) {
  const folder = temporaryFolder()
  const env = { PATH: process.env.PATH ?? '', ...builtAgents(scenario, folder) }
  return player(provider, env, folder, files)
}

function player(provider: Provider, env: Record<string, string>, folder: string, files?: Files) {
  const repo = createRepository(files)
  async function call(options: Partial<AgentCall> = {}, watch?: (event: TranscriptEvent) => void) {
    const events: TranscriptEvent[] = []
    const usual = {
      dir: join(temporaryFolder(), 'call'),
      cwd: repo.root,
      prompt: '# Task a: Do it',
    }
    const result = await callAgent(
      { ...usual, provider, env, level: 'edit', timeoutMs: 90_000, ...options },
      {
        onEvent(event) {
          events.push(event)
          watch?.(event)
        },
      },
    )
    return { ...result, events }
  }
  return { repo, env, folder, call, calls: () => readCalls(folder) }
}
