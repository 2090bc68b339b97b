import { afterAll, describe, expect, it } from 'vitest'
import { removeTemporaryFolders, temporaryFolder, writeFiles } from '../support/repository.ts'
import { fakeCall, recording, replay, SESSION } from './support.ts'

afterAll(removeTemporaryFolders)

const init = { type: 'system', subtype: 'init', session_id: SESSION, apiKeySource: 'none' }
const thread = { type: 'thread.started', thread_id: SESSION }
const failure = (provider: string, message: string) =>
  provider === 'claude'
    ? [init, { type: 'result', subtype: 'success', is_error: true, result: message }]
    : [thread, { type: 'turn.failed', error: { message } }]

describe('recorded calls', () => {
  it.each([
    ['claude-401', { kind: 'needs-sign-in', command: 'claude auth login' }],
    ['claude-429-plain', { kind: 'passing-fault' }],
    ['claude-529-max-retries-1', { kind: 'passing-fault' }],
    ['claude-context-too-long', { kind: 'context-full' }],
    ['claude-unknown-model', { kind: 'failed', message: expect.stringContaining('no-such-model') }],
    ['claude-resume-unknown', { kind: 'session-unknown' }],
    ['claude-sigint', { kind: 'lost' }],
    [
      'claude-limit-five-hour',
      { kind: 'limited', until: 1798223763000, window: '5-hour', model: null },
    ],
    [
      'claude-limit-weekly-opus',
      { kind: 'limited', until: 1798475763000, window: 'weekly opus', model: 'opus' },
    ],
    ['claude-ratelimit-warning', { kind: 'done' }],
    ['claude-ratelimit-overage', { kind: 'billing-stop', cause: 'overage' }],
    ['claude-billing-project-key', { kind: 'billing-stop', cause: 'api-key' }],
    ['codex-401', { kind: 'needs-sign-in', command: 'codex login' }],
    ['codex-429-plain', { kind: 'passing-fault' }],
    ['codex-500', { kind: 'passing-fault' }],
    ['codex-503-overloaded', { kind: 'passing-fault' }],
    ['codex-context-too-long', { kind: 'context-full' }],
    ['codex-unknown-model', { kind: 'failed' }],
    ['codex-limit-five-hour', { kind: 'limited', until: expect.any(Number) }],
    ['codex-resume', { kind: 'done' }],
  ])('%s ends as %o', async (name, verdict) => {
    expect((await replay(name)).verdict).toMatchObject(verdict)
  })

  it('lets a key or overage pay when that is allowed, and says who paid', async () => {
    const billing = { allowApiKey: true, allowOverage: true }
    expect(await replay('claude-ratelimit-overage', {}, { billing })).toMatchObject({
      verdict: { kind: 'done' },
      payer: 'overage',
    })
    expect(await replay('claude-billing-project-key', {}, { billing })).toMatchObject({
      verdict: { kind: 'done' },
      payer: 'api-key',
    })
  })

  it('takes a refusal for one model as that, and waits only for what time mends', async () => {
    const refusedWith = async (info: object, code?: string) => {
      const stdout = [
        { ...init, model: 'claude-opus-5-6' },
        { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', ...info } },
        { ...failure('claude', 'No.')[1], api_error: code, api_error_status: 429 },
      ]
      return (await fakeCall('claude', { stdout, exitCode: 1 })).verdict
    }
    const window = { rateLimitType: 'seven_day_overage_included', resetsAt: 1798515380 }
    expect(await refusedWith(window, 'usage_limit_reached')).toMatchObject({
      kind: 'limited',
      until: 1798515380000,
      window: 'weekly',
      model: 'opus',
    })
    expect(await refusedWith({ errorCode: 'credits_required' })).toMatchObject({
      kind: 'billing-stop',
      model: 'claude-opus-5-6',
    })
  })

  it('gives the quota of a call that succeeded', async () => {
    expect((await replay('claude-ratelimit-warning')).quota).toEqual([
      { name: '5-hour', used: 0.92, resetsAt: 1798223763000 },
      { name: 'weekly', used: 0.3, resetsAt: 1798475763000 },
    ])
  })

  it('lists what was denied', async () => {
    expect((await replay('claude-permission-denied')).denials).toEqual([
      { tool: 'Write', command: '/repo/x.txt' },
      { tool: 'Bash', command: `node -e "require('fs').writeFileSync('y.txt','y')"` },
    ])
    expect((await replay('codex-sandbox-denied-slow')).denials).toEqual([
      { tool: 'shell', command: 'sleep 1; echo x > x.txt' },
    ])
  })

  it('takes the last of two results, and the tokens of both', async () => {
    const results = recording('claude-background-task')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type === 'result')
    expect(results).toHaveLength(2)
    expect(await replay('claude-background-task')).toMatchObject({
      text: results[1].result,
      tokens: { output: results[0].usage.output_tokens + results[1].usage.output_tokens },
    })
  })

  it('counts only this call of a resumed Codex session, and reads the quota from its file', async () => {
    const CODEX_HOME = temporaryFolder()
    const earlier = recording('codex-rollout').replaceAll('2026-12-25', '2020-01-01')
    writeFiles(CODEX_HOME, { [`sessions/2020/01/01/rollout-${SESSION}.jsonl`]: earlier })
    expect(
      await replay('codex-resume', {}, { env: { CODEX_HOME }, resume: SESSION }),
    ).toMatchObject({
      tokens: { input: 200, cached: 0, output: 40 },
      quota: [
        { name: '5-hour', used: 0.92 },
        { name: 'weekly', used: 0.3 },
      ],
    })
  })

  it('takes a Codex that reconnects for ever as a passing fault', async () => {
    expect((await replay('codex-offline', { ending: 'stalled' })).verdict.kind).toBe(
      'passing-fault',
    )
  })
})

describe('the words of an error', () => {
  const messages = [
    [
      'claude',
      "You've hit your weekly limit · resets Jun 29, 3am (Asia/Singapore)",
      { kind: 'limited', window: 'weekly', until: expect.any(Number) },
    ],
    [
      'claude',
      "You've hit your monthly spend limit · raise it at claude.ai/settings/usage",
      { kind: 'limited', until: null },
    ],
    [
      'claude',
      'API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited',
      { kind: 'passing-fault' },
    ],
    ['claude', 'Not logged in · Please run /login', { kind: 'needs-sign-in' }],
    ['codex', "You've hit your usage limit. Try again later.", { kind: 'limited', until: null }],
    [
      'codex',
      'Your workspace is out of credits. Add credits to continue.',
      { kind: 'limited', until: null },
    ],
  ] as const

  it.each(messages)('are read when %s says: %s', async (provider, message, verdict) => {
    expect(
      (await fakeCall(provider, { stdout: failure(provider, message), exitCode: 1 })).verdict,
    ).toMatchObject(verdict)
  })

  it.each(messages)('mean nothing when the model of %s says: %s', async (provider, text) => {
    expect((await fakeCall(provider, { reply: text })).verdict.kind).toBe('done')
    const said =
      provider === 'claude'
        ? [
            init,
            { type: 'assistant', message: { content: [{ type: 'text', text }] } },
            { type: 'result', subtype: 'error_max_turns', is_error: true, result: text },
          ]
        : [thread, { type: 'item.completed', item: { type: 'agent_message', text } }]
    expect((await fakeCall(provider, { stdout: said, exitCode: 1 })).verdict.kind).toBe('failed')
  })
})

describe('a call with no proper end', () => {
  it('is lost, with its session and its tokens so far', async () => {
    const message = {
      type: 'assistant',
      message: { id: 'm', content: [], usage: { input_tokens: 9, output_tokens: 2 } },
    }
    for (const run of [{ ending: 'lost' as const }, { exitCode: 143 }]) {
      expect(await fakeCall('claude', { stdout: [init, message, message], ...run })).toMatchObject({
        verdict: { kind: 'lost' },
        sessionId: SESSION,
        tokens: { input: 9, output: 2 },
      })
    }
  })

  it('keeps a result that was written before its keeper died', async () => {
    expect(await replay('claude-edit', { ending: 'lost' })).toMatchObject({
      verdict: { kind: 'done' },
      text: 'Done.',
    })
  })

  it.each([
    ['claude', 'JSON Parse error: Unexpected EOF', 'passing-fault'],
    ['claude', "error: unknown option '--tools'", 'failed'],
    ['codex', 'Error: thread/resume failed: no rollout found for thread id', 'session-unknown'],
    ['codex', 'Error: thread 1 already has an active writer', 'passing-fault'],
  ])('is judged when %s prints only: %s', async (provider, stderr, kind) => {
    expect(
      (await fakeCall(provider, { stderr, exitCode: 1 }, { resume: SESSION })).verdict.kind,
    ).toBe(kind)
  })

  it('gets past garbage and a 20 MB line', async () => {
    const huge = JSON.stringify({
      type: 'assistant',
      message: { content: [{ type: 'text', text: 'x'.repeat(20e6) }] },
    })
    const stdout = `{"cut\nnull\n\n${huge}\n${recording('claude-edit').replaceAll('\n', '\r\n')}`
    expect(await fakeCall('claude', { stdout })).toMatchObject({
      verdict: { kind: 'done' },
      text: 'Done.',
    })
  })
})
