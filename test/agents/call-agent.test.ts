import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { callAgent } from '../../src/main/agents/call/call-agent.ts'
import { readCalls } from '../../src/main/scripted/calls.ts'
import type { Scenario, Turn } from '../../src/main/scripted/scenario.ts'
import { readSessionId } from '../../src/main/agents/call/session.ts'
import { checkProvider, readQuota } from '../../src/main/agents/call/status.ts'
import { readTranscript } from '../../src/main/agents/transcript/transcript.ts'
import { isRunning, stop } from '../../src/main/process/supervisor.ts'
import type { TranscriptEvent } from '../../src/shared/transcript.ts'
import { builtAgents } from '../support/built.ts'
import { removeTemporaryFolders, temporaryFolder, writeFiles } from '../support/repository.ts'
import { aCall, recording, SESSION } from './support.ts'

afterAll(removeTemporaryFolders)

function scripted(provider: string, turns: Turn[], accounts: Scenario['accounts'] = {}) {
  const HOME = temporaryFolder()
  const env = {
    PATH: process.env.PATH,
    HOME,
    ...builtAgents({ rules: [{ turns }], accounts }, HOME),
  }
  return { call: aCall(provider, { env }), calls: () => readCalls(HOME), env }
}

describe.each(['claude', 'codex'])('a call to %s', (provider) => {
  it('works on after its caller has left, and is picked up with every event', async () => {
    const { call, calls } = scripted(provider, [
      { steps: [{ say: 'Starting.' }, { waitFor: 'go' }, { write: 'a.txt', content: 'a' }] },
    ])
    const leave = new AbortController()
    await expect(
      callAgent(call, { signal: leave.signal, onEvent: () => leave.abort() }),
    ).rejects.toThrow('aborted')
    expect(isRunning(call.dir)).toBe(true)
    const sessionId = await readSessionId(call.dir)
    expect(sessionId).toBe(calls()[0]!.session)

    writeFiles(call.cwd, { go: '' })
    const events: TranscriptEvent[] = []
    const result = await callAgent(
      { ...call, provider: 'claude' },
      { onEvent: (event) => events.push(event) },
    )
    expect(result).toMatchObject({
      verdict: { kind: 'done' },
      sessionId,
      text: 'Done.',
      payer: 'subscription',
    })
    expect(events).toMatchObject([
      { type: 'prose', text: 'Starting.' },
      { type: 'tool-call', kind: 'edit', title: 'a.txt' },
      { type: 'tool-result', ok: true },
      { type: 'prose' },
    ])
    expect((await readTranscript(call.dir)).events).toEqual(events)
    expect(readFileSync(join(call.cwd, 'a.txt'), 'utf8')).toBe('a')
    expect(await callAgent(call)).toEqual(result)
    expect(calls()).toHaveLength(1)
  })

  it('meets a limit with its exact reset, and goes on in the same session', async () => {
    const { call, calls } = scripted(provider, [
      { end: { limit: { resetsIn: 400_000, window: 'weekly' } } },
      { end: { answer: { n: 1 } } },
    ])
    const { verdict, sessionId, quota } = await callAgent(call)
    expect(verdict).toMatchObject({
      kind: 'limited',
      window: 'weekly',
      until: quota.find(({ used }) => used === 1)!.resetsAt,
    })
    const next = await callAgent({
      ...call,
      dir: `${call.dir}-2`,
      resume: sessionId!,
      schema: { type: 'object' },
    })
    expect(next).toMatchObject({ verdict: { kind: 'done' }, sessionId, structured: { n: 1 } })
    expect(calls()[1]).toMatchObject({ resumed: true, readOnly: false })
  })

  it('is stopped when it stalls', async () => {
    const { call } = scripted(provider, [{ end: 'hang' }])
    expect((await callAgent({ ...call, stallMs: 300 })).verdict.kind).toBe('stalled')
  })

  it('never starts if it was stopped beforehand', async () => {
    const { call, calls } = scripted(provider, [{}])
    await stop(call.dir)
    expect((await callAgent(call)).verdict.kind).toBe('cancelled')
    expect(calls()).toEqual([])
  })

  it('does not go on with an API key, as its status foretells', async () => {
    const { call, env } = scripted(provider, [{ end: 'hang' }], {
      [provider]: { billing: 'api-key' },
    })
    expect((await callAgent(call)).verdict).toMatchObject({
      kind: 'billing-stop',
      cause: 'api-key',
    })
    expect(await checkProvider(provider, { env })).toMatchObject({
      payer: 'api-key',
      problem: { message: expect.stringContaining('allow API keys') },
    })
  })

  it('says what to run when the CLI is missing or signed out', async () => {
    const install = expect.stringContaining('npm install')
    expect((await callAgent(aCall(provider))).verdict).toMatchObject({
      kind: 'needs-sign-in',
      command: install,
    })
    expect(await checkProvider(provider, { env: {} })).toMatchObject({
      found: false,
      problem: { command: install },
    })
    const { env } = scripted(provider, [{}], { [provider]: { signedIn: false } })
    const keys = { ANTHROPIC_API_KEY: 'unused', CODEX_API_KEY: 'unused' }
    expect(await checkProvider(provider, { env: { ...env, ...keys } })).toMatchObject({
      found: true,
      version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
      signedIn: false,
      problem: {
        command: expect.stringContaining('login'),
        message: expect.stringContaining('_API_KEY is used only'),
      },
    })
  })
})

describe('Codex', () => {
  it('is not found if it is there but does not run', async () => {
    const PATH = temporaryFolder()
    writeFiles(PATH, { codex: '#!/usr/bin/env node\n' })
    chmodSync(join(PATH, 'codex'), 0o755)
    expect(await checkProvider('codex', { env: { PATH } })).toMatchObject({
      found: false,
      problem: { message: expect.stringMatching(/does not run.*node/) },
    })
    expect(await readQuota('codex', { PATH })).toBeNull()
  })

  it('tells its quota with no model call', async () => {
    const { env, calls } = scripted('codex', [{}], {
      codex: { quota: { fiveHour: 0.25, weekly: 0.5 } },
    })
    expect(await readQuota('codex', env)).toMatchObject([
      { name: '5-hour', used: 0.25 },
      { name: 'weekly', used: 0.5 },
    ])
    expect(calls()).toEqual([])
  })

  it('is not started on a backend with a key of its own', async () => {
    const { call, calls, env } = scripted('codex', [{}])
    writeFiles(env.CODEX_HOME, {
      'config.toml': 'model_provider = "x"\r\n[model_providers.x]\r\nenv_key = "X_KEY"\r\n',
    })
    expect((await callAgent(call)).verdict.kind).toBe('billing-stop')
    expect(calls()).toEqual([])
    expect(await callAgent({ ...call, billing: { allowApiKey: true } })).toMatchObject({
      verdict: { kind: 'done' },
      payer: 'other-backend',
    })
  })

  it('is not started when a window is full and credits would pay', async () => {
    const HOME = temporaryFolder()
    const rollout = recording('codex-rollout')
      .replace('"used_percent":92', '"used_percent":100')
      .replace('1798223851', '9999999999')
      .replace('"credits":null', '"credits":{"has_credits":true}')
    writeFiles(HOME, {
      [`.codex/sessions/rollout-${SESSION}.jsonl`]: rollout,
      'codex.mjs': 'console.error("Logged in using ChatGPT")',
    })
    const call = aCall('codex', { env: { HOME, DOWNBEAT_CODEX_BIN: join(HOME, 'codex.mjs') } })
    expect((await callAgent(call)).verdict).toMatchObject({
      kind: 'billing-stop',
      cause: 'overage',
    })
  })
})
