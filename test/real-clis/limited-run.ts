import type { Scenario } from '../../src/main/scripted/scenario.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'

const tasks = [
  { id: 'greet', title: 'Greet', writes: ['greeting.txt', 'README.md'] },
  { id: 'part', title: 'Part', writes: ['parting.txt'], dependsOn: ['greet'] },
]

/** A plan of two tasks. The first meets a limit halfway, which lasts until it is lifted. */
export const limitedRun: Scenario = {
  rules: [
    {
      match: { heading: '# Plan the work' },
      turns: [{ end: { answer: planSchema.parse({ title: 'Be polite', tasks }) } }],
    },
    {
      match: { task: 'greet' },
      turns: [
        {
          steps: [{ write: 'greeting.txt', content: 'Hello\n' }],
          end: { limit: { resetsIn: 7200, lasting: true } },
        },
        { steps: [{ read: 'README.md' }, { edit: 'README.md', old: 'Sample', new: 'Polite' }] },
      ],
    },
    { match: { task: 'part' }, turns: [{ steps: [{ write: 'parting.txt', content: 'Bye\n' }] }] },
  ],
}

/** What the run's branch holds in the end. */
export const LANDED = { 'README.md': '# Polite', 'greeting.txt': 'Hello', 'parting.txt': 'Bye' }
