import { describe, expect, it } from 'vitest'
import { liftLimit } from '../../src/main/scripted/account.ts'
import type { Ending, Provider, Scenario, Turn } from '../../src/main/scripted/scenario.ts'
import { checkProvider, readQuota } from '../../src/main/agents/call/status.ts'
import { stop } from '../../src/main/process/supervisor.ts'
import type { TranscriptEvent } from '../../src/shared/transcript.ts'
import { temporaryFolder } from '../support/repository.ts'
import { PROVIDERS, realPlayer, scriptedPlayer, type Player } from './players.ts'

const FILES = { 'a.txt': 'hello\nworld\n', 'b.txt': 'one\n', 'c.txt': 'old\n' }
const quota = { fiveHour: 0.25, weekly: 0.5 }
const playing = (...turns: Turn[]): Scenario => ({ rules: [{ match: { task: 'a' }, turns }] })

type Result = Awaited<ReturnType<Player['call']>>

/** Leaves out ids, times and the CLI's own wording, which no two calls share. */
function comparable({
  verdict,
  events,
  quota: windows,
  startedAt,
  endedAt: _endedAt,
  sessionId,
  ...rest
}: Result) {
  const minutesAway = (time: number | null) => time && Math.round((time - startedAt) / 600_000) * 10
  return {
    ...rest,
    hasSession: sessionId !== null,
    verdict: {
      ...verdict,
      message: undefined,
      ...('until' in verdict && { until: minutesAway(verdict.until) }),
    },
    quota: windows.map(({ name, used }) => ({ name, used })),
    events: events.flatMap((event) => comparableEvent(event, events)),
  }
}

function comparableEvent(event: TranscriptEvent, all: TranscriptEvent[]): object[] {
  switch (event.type) {
    case 'tool-call': {
      const { type, kind, name, title, added, removed } = event
      return [{ type, kind, name, title, added, removed }]
    }
    case 'tool-result': {
      const call = all.find((other) => other.type === 'tool-call' && other.callId === event.callId)
      const isOurs = call?.type === 'tool-call' && ['command', 'read'].includes(call.kind)
      return [
        { type: event.type, ok: event.ok, output: isOurs && event.ok ? event.output : undefined },
      ]
    }
    case 'notice':
      // Warnings tell of retries, which the scripted agent does not make.
      return event.level === 'error' ? [{ type: event.type, level: event.level }] : []
    default:
      return [{ type: event.type, text: event.text }]
  }
}

/** Does the same with both players, expects the same of both, and returns what the real one gave. */
async function onBoth(
  provider: Provider,
  scenario: Scenario,
  act: (player: Player) => Promise<Result[]>,
) {
  const observe = async (player: Player) => ({
    results: (await act(player)).map(comparable),
    calls: player.calls().map(({ rule, turn, task, resumed, readOnly, ending, prompt }) => ({
      rule,
      turn,
      task,
      resumed,
      readOnly,
      ending,
      prompt,
    })),
    diff: (player.repo.git('add', '--all'), player.repo.git('diff', '--cached')),
  })
  const real = await observe(await realPlayer(provider, scenario, FILES))
  expect(await observe(scriptedPlayer(provider, scenario, FILES))).toEqual(real)
  return real
}

describe.each(PROVIDERS)('the scripted agent and the real %s agree', (provider) => {
  it('on a task that thinks, reads, changes files and runs commands, and on its repair', async () => {
    const scenario = playing(
      {
        steps: [
          { think: 'Where to start?' },
          { say: 'Reading first: «привет».' },
          { read: 'a.txt' },
          { read: 'missing.txt' },
          { edit: 'a.txt', old: 'hello', new: 'goodbye' },
          { append: 'b.txt', content: 'two\n' },
          { write: 'new folder/d.txt', content: 'new\n' },
          { delete: 'c.txt' },
          { run: `node -p "'four is ' + 2 * 2"` },
          { run: 'node -e "process.exit(3)"' },
        ],
        end: { done: 'All done.' },
        quota,
        tokens: { input: 700, output: 90 },
      },
      { end: { done: 'Repaired.' }, tokens: { input: 50, output: 5 } },
    )
    const { results, diff } = await onBoth(provider, scenario, async ({ call }) => {
      const first = await call({ allow: ['node'] })
      return [first, await call({ prompt: '# Repair task a: Do it', resume: first.sessionId! })]
    })

    expect(results).toMatchObject([
      {
        verdict: { kind: 'done' },
        text: 'All done.',
        payer: 'subscription',
        tokens: { input: 700, output: 90 },
      },
      { verdict: { kind: 'done' }, text: 'Repaired.', tokens: { input: 50, output: 5 } },
    ])
    expect(results[0].quota).toEqual([
      { name: '5-hour', used: 0.25 },
      { name: 'weekly', used: 0.5 },
    ])
    expect(results[0].events).toContainEqual({
      type: 'tool-result',
      ok: true,
      output: expect.stringContaining('four is 4'),
    })
    expect(diff.match(/^[+-]\w+/gm)).toEqual(['-hello', '+goodbye', '+two', '-old', '+new'])
  })

  it('on a planner that cannot write and gives a structured answer', async () => {
    const answer = { tasks: [{ id: 'a', agent: null }] }
    const task = {
      type: 'object',
      properties: { id: { type: 'string' }, agent: { type: ['string', 'null'] } },
      required: ['id', 'agent'],
    }
    const schema = {
      type: 'object',
      properties: { tasks: { type: 'array', items: task } },
      required: ['tasks'],
    }
    const steps = [
      { read: 'a.txt' },
      { write: 'new.txt', content: 'new\n' },
      { edit: 'a.txt', old: 'hello', new: 'goodbye' },
      { say: 'Here is the plan.' },
    ]
    const scenario = {
      rules: [
        { match: { heading: '# Plan', readOnly: true }, turns: [{ steps, end: { answer } }] },
      ],
    }

    const { results, diff } = await onBoth(provider, scenario, async ({ call }) => [
      await call({ prompt: '# Plan the work', level: 'read-only', schema }),
    ])

    expect(results).toMatchObject([{ verdict: { kind: 'done' }, structured: answer }])
    expect(diff).toBe('')
  })

  it('on a limit in mid-task that holds, and on going on in the same session', async () => {
    const scenario = playing(
      {
        steps: [{ append: 'b.txt', content: 'two\n' }],
        end: { limit: { resetsIn: 7200, lasting: true } },
        quota,
      },
      { steps: [{ append: 'b.txt', content: 'three\n' }] },
    )
    const { results, calls, diff } = await onBoth(provider, scenario, async ({ call, folder }) => {
      const first = await call()
      const again = { prompt: 'continue', resume: first.sessionId! }
      const early = await call(again)
      liftLimit(folder, provider)
      const last = await call(again)
      expect(last.sessionId).toBe(first.sessionId)
      return [first, early, last]
    })

    const limited = { kind: 'limited', until: 120, window: '5-hour' }
    expect(results.map(({ verdict }) => verdict)).toMatchObject([
      limited,
      limited,
      { kind: 'done' },
    ])
    expect(calls.map(({ turn }) => turn)).toEqual([1, null, 2])
    expect(diff).toContain('+two\n+three')
  })

  it.each<[string, Ending, object]>([
    [
      'a weekly limit',
      { limit: { resetsIn: 259_200, window: 'weekly' } },
      { kind: 'limited', until: 4320, window: 'weekly' },
    ],
    ['a limit with no reset time', { limit: {} }, { kind: 'limited', until: null }],
    ['overload', 'overloaded', { kind: 'passing-fault' }],
    ['an expired sign-in', 'signed-out', { kind: 'needs-sign-in' }],
    ['a full context', 'context-full', { kind: 'context-full' }],
    ['any other error', { fail: 'No such thing.' }, { kind: 'failed' }],
  ])('on %s', async (_name, end, verdict) => {
    const { results } = await onBoth(provider, playing({ end }), async ({ call }) => [await call()])
    expect(results[0].verdict).toMatchObject(verdict)
  })

  it('on prose where a structured answer was asked for', async () => {
    const { results } = await onBoth(
      provider,
      playing({ end: { done: 'No.' } }),
      async ({ call }) => [await call({ schema: { type: 'object', properties: {} } })],
    )
    expect(results).toMatchObject([{ verdict: { kind: 'done' }, text: 'No.' }])
    expect(results[0].structured).toBeUndefined()
  })

  it('on a call that is cancelled in mid-task, and on going on in its session', async () => {
    const scenario = playing(
      { steps: [{ append: 'b.txt', content: 'two\n' }, { say: 'Waiting.' }, { waitFor: 'never' }] },
      { steps: [{ append: 'b.txt', content: 'three\n' }] },
    )
    const { calls, diff } = await onBoth(provider, scenario, async ({ call }) => {
      const dir = temporaryFolder()
      const { promise: isWaiting, resolve } = Promise.withResolvers<void>()
      const first = call({ dir }, (event) => event.type === 'prose' && resolve())
      await isWaiting
      await stop(dir)
      const { verdict, sessionId } = await first
      expect(verdict.kind).toBe('cancelled')
      return [await call({ prompt: 'continue', resume: sessionId! })]
    })
    expect(calls.map(({ ending }) => ending)).toEqual([undefined, 'done'])
    expect(diff).toContain('+two\n+three')
  })

  it('on a session that does not exist', async () => {
    const { results } = await onBoth(provider, playing({}), async ({ call }) => [
      await call({ resume: '22222222-2222-4222-8222-222222222222' }),
    ])
    expect(results[0].verdict.kind).toBe('session-unknown')
  })

  it.each([true, false])('on version, login and quota when signed in is %s', async (signedIn) => {
    const scenario = { rules: [], accounts: { [provider]: { signedIn, quota } } }
    const observe = async ({ env }: Player) => ({
      ...(await checkProvider(provider, { env })),
      path: undefined,
      quota: (await readQuota(provider, env))?.map(({ used }) => used),
    })
    const real = await observe(await realPlayer(provider, scenario))
    expect(await observe(scriptedPlayer(provider, scenario))).toEqual(real)
    expect(real).toMatchObject({ found: true, signedIn, payer: signedIn ? 'subscription' : null })
  })
})

describe('the scripted agent and the real claude agree', () => {
  it('on a command that is denied', async () => {
    const denied = `node -e "require('fs').writeFileSync('x', '')"`
    const { results, diff } = await onBoth(
      'claude',
      playing({ steps: [{ denied }] }),
      async ({ call }) => [await call()],
    )
    expect(results[0].denials).toEqual([{ tool: 'Bash', command: denied }])
    expect(diff).toBe('')
  })

  it('on paid overage that the user has allowed', async () => {
    const { results } = await onBoth(
      'claude',
      playing({ billing: 'overage' }),
      async ({ call }) => [await call({ billing: { allowOverage: true } })],
    )
    expect(results).toMatchObject([{ verdict: { kind: 'done' }, payer: 'overage' }])
  })
})
