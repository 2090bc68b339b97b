import type { Rule, Turn } from '../../src/main/scripted/scenario.ts'

type Verdict = 'met' | 'unmet' | 'unverified'

/** A reviewer's turn that gives the criteria these verdicts, each citing line 1 of `path`. */
export const judged = (verdicts: Verdict[], more: object = {}, path = '{{task}}.txt'): Turn => ({
  end: {
    answer: {
      criteria: verdicts.map((verdict, at) => ({
        number: at + 1,
        verdict,
        note: `Found ${verdict}.`,
        places: [{ path, line: 1 }],
      })),
      changedTests: [],
      defects: [],
      ...more,
    },
  },
})

export const reviewsOf = (task: string, ...turns: Turn[]): Rule => ({
  name: 'review',
  match: { heading: '# Review task', task },
  turns,
})
