import type { Rule } from '../../src/main/scripted/scenario.ts'

const STEPS = [1, 2, 3, 4, 5]
const FIVE_HOUR = { claude: (step: number) => 0.4 + step / 10, codex: (step: number) => step / 50 }

/**
 * Five small tasks in a row on each CLI, of 10,000 tokens each. One takes 10% of Claude's 5-hour
 * window, which ends with 10% left, or 2% of Codex's.
 */
export function quotaHistory() {
  const turns = (['claude', 'codex'] as const).flatMap((agent) =>
    STEPS.map((step) => ({ agent, step, id: `${agent}${step}` })),
  )
  const tokens = { input: 9000, output: 1000 }
  const steps = [{ write: '{{task}}.txt', content: 'done\n' }]
  const rules: Rule[] = [
    ...turns.map(({ agent, step, id }) => ({
      match: { task: id },
      turns: [{ steps, tokens, quota: { fiveHour: FIVE_HOUR[agent](step), weekly: 0.1 } }],
    })),
    { match: { task: '*' }, turns: [{ steps, tokens }] },
  ]
  const tasks = turns.map(({ agent, step, id }) => ({
    id,
    title: `Add ${id}`,
    size: 'S' as const,
    agent,
    writes: [`${id}.txt`],
    dependsOn: step > 1 ? [`${agent}${step - 1}`] : [],
  }))
  return { rules, tasks }
}
