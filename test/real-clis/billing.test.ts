import { describe, expect, it } from 'vitest'
import type { Turn } from '../../src/main/scripted/scenario.ts'
import type { ModelRequest } from '../support/model-server/server.ts'
import { SUBSCRIPTION_TOKEN } from '../support/real-clis.ts'
import { writeFiles } from '../support/repository.ts'
import { PROVIDERS, realPlayer } from './players.ts'

const KEY = 'made-up-api-key'
const scenario = { rules: [{ turns: [{}] }] }
const settings = (value: object) => ({ '.claude/settings.json': JSON.stringify(value) })

/** The credential on each request since the last look. */
const paidWith = (requests: ModelRequest[]) =>
  requests
    .splice(0)
    .map(({ headers }) => headers['x-api-key'] || headers.authorization?.replace('Bearer ', ''))

describe('the real claude', () => {
  it.each(['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'])(
    "is paid by %s in the repository's settings only if the user allows it",
    async (name) => {
      const { call, requests } = await realPlayer(
        'claude',
        scenario,
        settings({ env: { [name]: KEY } }),
      )

      expect(await call()).toMatchObject({ verdict: { kind: 'done' }, payer: 'subscription' })
      expect(paidWith(requests)).toEqual([SUBSCRIPTION_TOKEN])

      expect(await call({ billing: { allowApiKey: true } })).toMatchObject({ payer: 'api-key' })
      expect(paidWith(requests)).toEqual([KEY])
    },
  )

  it("is not started with a key helper in the repository's settings", async () => {
    const { call, requests } = await realPlayer(
      'claude',
      scenario,
      settings({ apiKeyHelper: `echo ${KEY}` }),
    )

    expect((await call()).verdict).toMatchObject({ kind: 'billing-stop', cause: 'api-key' })
    expect(requests).toEqual([])

    await call({ billing: { allowApiKey: true } })
    expect(paidWith(requests)).toEqual([KEY])
  })

  it('is stopped when it begins to use paid overage', async () => {
    const turn: Turn = { steps: [{ read: 'README.md' }], end: 'hang', billing: 'overage' }
    const { call } = await realPlayer('claude', { rules: [{ turns: [turn] }] })
    expect((await call()).verdict).toMatchObject({ kind: 'billing-stop', cause: 'overage' })
  })

  it("is stopped when credits pay for the model of the user's own settings", async () => {
    // A model takes seconds to answer. The test waits for them only if Claude is not stopped.
    const steps = [1, 2, 3].flatMap(() => [{ read: 'README.md' }, { pause: 4000 }])
    const { call, requests, home } = await realPlayer('claude', {
      rules: [{ turns: [{ steps, billing: 'credits' }] }],
    })
    writeFiles(home, settings({ model: 'haiku' }))

    const { verdict, payer } = await call()

    // Claude tells only after its first answer, when it may have sent the next request.
    expect([1, 2]).toContain(requests.length)
    expect(verdict).toMatchObject({
      kind: 'billing-stop',
      cause: 'overage',
      model: expect.stringContaining('haiku'),
    })
    expect(payer).toBe('overage')
  })
})

it.each(PROVIDERS)(
  'the real %s is paid by a key in the environment only if the user allows it',
  async (provider) => {
    const player = await realPlayer(provider, scenario)
    const env = { ...player.env, ANTHROPIC_API_KEY: KEY, CODEX_API_KEY: KEY }

    expect(await player.call({ env })).toMatchObject({
      verdict: { kind: 'done' },
      payer: 'subscription',
    })
    expect(paidWith(player.requests)).toEqual([SUBSCRIPTION_TOKEN])

    expect(await player.call({ env, billing: { allowApiKey: true } })).toMatchObject({
      payer: 'api-key',
    })
    expect(paidWith(player.requests)).toEqual([KEY])
  },
)
