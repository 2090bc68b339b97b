import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { z } from 'zod'
import {
  Claude,
  claudeProvider,
  Codex,
  codexProvider,
  createProviderRegistry,
  InputError,
  invokeWithArtifacts,
  Llm,
  loadLessons,
  parseStructured,
  renderTemplate,
  runCommand,
  waitForLimitReset,
  withRetries,
} from '../../src/main/library/agents.ts'
import { makeFakeSpawn, type FakeRun } from '../../src/main/library/testing.ts'
import { identify } from '../../src/main/process/identity.ts'
import { written } from '../process/support.ts'
import { removeTemporaryFolders, temporaryFolder, writeFiles } from '../support/repository.ts'
import { after, recording, SESSION } from './support.ts'

afterAll(removeTemporaryFolders)

function fakeClock(time = Date.now()) {
  const clock = {
    time,
    now: () => clock.time,
    sleep: async (ms: number) => void (clock.time += ms),
  }
  return clock
}

describe('a provider registry', () => {
  const own = { ...codexProvider, id: 'own', name: 'Own CLI' }
  const registry = createProviderRegistry([claudeProvider, own])

  it("holds a provider of one's own, which an instance then runs", async () => {
    const spawn = makeFakeSpawn([{ stdout: recording('codex-edit') }])
    const llm = new Llm(registry.get('own'), { cwd: temporaryFolder(), env: {}, spawn })
    expect(llm.label).toBe('own')
    expect(await llm.invoke({ prompt: 'Go' })).toMatchObject({ ok: true })
  })

  it('names its members when asked for another', () => {
    expect(() => registry.get('codex')).toThrow('Choose one of: claude, own.')
  })
})

describe('an LLM instance', () => {
  it('carries its model and permissions into a call, which may ask for less', async () => {
    const spawn = makeFakeSpawn(() => ({ reply: '{"n":1}' }))
    const permissions = { mode: 'workspace-write' as const, writableRoots: ['/cache'] }
    const codex = new Codex({
      model: 'm',
      effort: 'high',
      permissions,
      cwd: temporaryFolder(),
      env: {},
      spawn,
    })
    expect(codex.label).toBe('codex:m (high)')
    expect(await codex.invoke({ prompt: 'Go', schema: z.object({ n: z.number() }) })).toMatchObject(
      { ok: true, resultText: '{"n":1}', structured: { n: 1 } },
    )
    await codex.invoke({ prompt: 'Look', mode: 'read-only' })
    expect(spawn.calls.map(({ args }) => [after(args, '-s'), args.includes('/cache')])).toEqual([
      ['workspace-write', true],
      ['read-only', false],
    ])
    expect(existsSync(after(spawn.calls[0]!.args, '--output-schema'))).toBe(false)
  })

  it('refuses a permission that would be ignored', () => {
    expect(() => new Codex({ permissions: { disallowedTools: ['WebFetch'] } })).toThrow(
      'Codex cannot withhold',
    )
    expect(() => new Claude({ permissions: { allowCommands: ['npm test'] } })).toThrow(
      'need the mode',
    )
    expect(() => new Claude({ permissions: JSON.parse('{ "network": false }') })).toThrow('network')
  })
})

describe('invokeWithArtifacts', () => {
  const init = { type: 'system', subtype: 'init', session_id: SESSION, apiKeySource: 'none' }
  const limit = {
    stdout: [
      init,
      { type: 'result', is_error: true, api_error: 'usage_limit_reached', result: 'Limit' },
    ],
  }
  const stall: FakeRun = { stdout: [init], ending: 'stalled' }
  function setUp(runs: FakeRun[]) {
    const spawn = makeFakeSpawn(runs)
    const llm = new Claude({ cwd: temporaryFolder(), env: {}, spawn })
    const resumed = () => spawn.calls.map(({ args }) => args.includes('--resume'))
    return {
      llm,
      spawn,
      resumed,
      request: { dir: temporaryFolder(), prompt: 'Write it.', clock: fakeClock() },
    }
  }

  it('probes through a limit, goes on in the same session, and replays for nothing', async () => {
    const { llm, spawn, resumed, request } = setUp([
      limit,
      limit,
      { reply: 'OK' },
      { reply: 'Written.' },
    ])
    const result = await invokeWithArtifacts(llm, { ...request, sessions: { codex: 'other' } })
    expect(result).toMatchObject({
      ok: true,
      resultText: 'Written.',
      sessions: { claude: SESSION, codex: 'other' },
    })
    expect(resumed()).toEqual([false, false, false, true])
    const kept = (name: string) =>
      result.attempts.map((folder) => readFileSync(join(folder, name), 'utf8'))
    expect(kept('response.md')).toEqual(['Limit', 'Written.'])
    expect(kept('prompt.md')).toEqual([
      'Write it.',
      expect.stringMatching(/interrupted.*Write it\.$/s),
    ])
    expect(await invokeWithArtifacts(llm, { ...request, sessions: { codex: 'other' } })).toEqual(
      result,
    )
    expect(spawn.calls).toHaveLength(4)
  })

  it.each(['claude-resume-unknown', 'claude-context-too-long'])(
    'starts a fresh session after %s',
    async (name) => {
      const { llm, resumed, request } = setUp([{ stdout: recording(name) }, { reply: 'Written.' }])
      const result = await invokeWithArtifacts(llm, { ...request, sessions: { claude: SESSION } })
      expect([result.ok, result.sessions.claude === SESSION, ...resumed()]).toEqual([
        true,
        false,
        true,
        false,
      ])
    },
  )

  it('gives up after its restarts, or a wait that is too long', async () => {
    const { llm, request } = setUp([stall, stall, limit])
    expect(await invokeWithArtifacts(llm, { ...request, maxRestarts: 1 })).toMatchObject({
      verdict: { kind: 'stalled' },
      attempts: { length: 2 },
    })
    expect(
      (await invokeWithArtifacts(llm, { ...request, dir: temporaryFolder(), maxWaitMs: 1000 }))
        .verdict.kind,
    ).toBe('limited')
  })

  it('tries again when invoked after a sign-in', async () => {
    const { llm, request } = setUp([{ stdout: recording('claude-401') }, { reply: 'Written.' }])
    expect((await invokeWithArtifacts(llm, request)).verdict.kind).toBe('needs-sign-in')
    expect((await invokeWithArtifacts(llm, request)).ok).toBe(true)
    await expect(invokeWithArtifacts(llm, { ...request, prompt: 'Another.' })).rejects.toThrow(
      InputError,
    )
  })
})

describe('waiting', () => {
  it('probes at the reset, however far off, and backs off if it was wrong', async () => {
    const clock = fakeClock(0)
    const until = 30 * 86_400_000
    const probes: number[] = []
    const probe = async () => (probes.push(clock.time - until) < 3 ? { until } : null)
    expect(await waitForLimitReset({ until }, { probe, clock, maxWaitMs: Infinity })).toBe(true)
    expect(probes).toEqual([0, 30_000, 90_000])
  })

  it('notices on waking that the reset has passed', async () => {
    let time = 0
    const timers: number[] = []
    const clock = {
      now: () => time,
      sleep: async (ms: number) => void (timers.push(ms), (time += 8 * 3_600_000)),
    }
    await waitForLimitReset({ until: 3_600_000 }, { probe: async () => null, clock })
    expect(timers).toEqual([15_000])
  })

  it('retries with doubling delays, and throws the last error or one not worth retrying', async () => {
    const clock = fakeClock(0)
    const fail = (attempt: number) => Promise.reject(new Error(`attempt ${attempt}`))
    await expect(withRetries(fail, { clock, delayMs: 10 })).rejects.toThrow('attempt 3')
    expect(clock.time).toBe(30)
    await expect(withRetries(fail, { clock, retryIf: () => false })).rejects.toThrow('attempt 1')
    expect(await withRetries((attempt) => (attempt < 2 ? fail(attempt) : 'fine'), { clock })).toBe(
      'fine',
    )
  })
})

describe('runCommand', () => {
  it('passes an array with no shell', async () => {
    expect(await runCommand(['echo', '$HOME; ls'])).toMatchObject({
      ok: true,
      output: '$HOME; ls\n',
    })
  })

  it('ends the command on an abort', async () => {
    const cwd = temporaryFolder()
    const controller = new AbortController()
    const running = runCommand('echo $$ > pid; sleep 1000', { cwd, signal: controller.signal })
    const pid = Number(await written(cwd, 'pid'))
    controller.abort()
    await expect(running).rejects.toThrow('aborted')
    expect(identify(pid)).toBeNull()
  })
})

describe('parseStructured', () => {
  const schema = z.object({ a: z.string() })
  const fenced = 'Run:\n```json\n{"b": "\\""}\n```'

  it.each([
    ['\uFEFF{"a": "x"}', 'x'],
    [
      '```json\n{"a": "old\n```\nBetter:\r\n```JSON\r\n{"a": "x"}\r\n```\r\nThat was a ```json block.',
      'x',
    ],
    ['So ```json {"a": "x"}``` it is', 'x'],
    [`Here:\n\`\`\`json\n${JSON.stringify({ a: fenced })}\n\`\`\``, fenced],
  ])('reads %j', (text, a) => {
    expect(parseStructured(text, schema)).toEqual({ ok: true, value: { a } })
  })

  it.each([
    ['Nothing', 'no ```json block'],
    ['```json\n{"a": "x"}\n```\n```json\n{"a": "cut', 'not valid JSON'],
    ['{"a": 1}', 'at a'],
  ])('refuses %j', (text, error) => {
    expect(parseStructured(text, schema)).toEqual({
      ok: false,
      error: expect.stringContaining(error),
    })
  })
})

describe('renderTemplate', () => {
  it('leaves placeholders and dollar signs in values alone', () => {
    expect(renderTemplate('{{a}} {{ b }}', { a: '{{b}} $&', b: 0 })).toBe('{{b}} $& 0')
  })

  it('names every key that has no value', () => {
    expect(() => renderTemplate('{{a}} {{constructor}}', {})).toThrow('{{a}}, {{constructor}}')
  })
})

describe('loadLessons', () => {
  const dir = temporaryFolder()
  writeFiles(dir, {
    'always.md': 'Be brief.',
    'db.md':
      '\uFEFF---\r\nkeywords:\r\n  - SQL\r\n  - "migration"\r\ntitle: latest\r\n---\r\nBack up first.\r\n',
    'tests.md': `---\nkeywords: [test, 数据库]\n---\n${'Long. '.repeat(50)}`,
    'notes.txt': 'Not a lesson.',
  })

  it('takes lessons by keyword, best first', () => {
    expect(loadLessons(dir, 'The latest sql migrations').text).toBe(
      '### db.md\n\nBack up first.\n\n### always.md\n\nBe brief.',
    )
    expect(loadLessons(dir, '迁移数据库').used).toEqual(['tests.md', 'always.md'])
    expect(loadLessons(join(dir, 'none'), 'sql').text).toBe('')
  })

  it('leaves out whole lessons that do not fit, and says which', () => {
    expect(loadLessons(dir, 'tests', { maxChars: 100 })).toMatchObject({
      used: ['always.md'],
      omitted: ['tests.md'],
    })
  })
})
