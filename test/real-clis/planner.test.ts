import { describe, expect, it } from 'vitest'
import { generatePlan } from '../../src/main/planning/planner.ts'
import { planOf, task } from '../shared/plan/plans.ts'
import { PROVIDERS, realPlayer } from './players.ts'

describe.each(PROVIDERS)('the real %s as the planner', (provider) => {
  it("takes the plan's schema, and corrects a plan with a cycle", async () => {
    const cyclic = planOf([task('a', { dependsOn: ['a'] })])
    const valid = planOf([
      task('a', { description: 'Use:\n```ts\nrun()\n```' }),
      task('b', { agent: 'codex' }),
    ])
    const { call, repo, requests } = await realPlayer(provider, {
      rules: [
        { match: { heading: '# Plan the work' }, turns: [{ end: { answer: cyclic } }] },
        { match: { heading: '# Correct the plan' }, turns: [{ end: { answer: valid } }] },
      ],
    })

    const result = await generatePlan(
      { repoPath: repo.root, spec: 'Add batches', agents: 4, constraints: [], checks: [] },
      async ({ prompt, schema }) => {
        const { verdict, structured } = await call({ prompt, schema, level: 'read-only' })
        return verdict.kind === 'done' ? { answer: structured } : { stop: verdict }
      },
    )

    expect(result).toEqual({ kind: 'plan', plan: valid })
    expect(requests.at(-1)?.body).toContain('depends on itself')
  })
})
