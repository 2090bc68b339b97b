import { describe, expect, it } from 'vitest'
import { PROVIDERS, realPlayer } from './players.ts'

const RULES = {
  'CLAUDE.md': 'Name every variable after a bird.',
  'AGENTS.md': 'Indent with seven spaces.',
}

describe.each(PROVIDERS)('the real %s', (provider) => {
  it.each([[['CLAUDE.md']], [['AGENTS.md']], [['CLAUDE.md', 'AGENTS.md']]] as const)(
    'sends %j to the model once, as a planner and as a task agent',
    async (names) => {
      const files = Object.fromEntries(names.map((name) => [name, `${RULES[name]}\n`]))
      const { call, requests } = await realPlayer(provider, { rules: [{ turns: [{}] }] }, files)

      for (const level of ['read-only', 'edit'] as const) {
        expect((await call({ level })).verdict).toEqual({ kind: 'done' })
        const { body } = requests.at(-1)!
        for (const name of names)
          expect(body.split(RULES[name]).length - 1, `${name}, ${level}`).toBe(1)
      }
    },
  )
})
