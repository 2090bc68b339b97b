import { describe, expect, it } from 'vitest'
import { answerSchema } from '../../src/main/planning/answer-schema.ts'
import { generatePlan, refinePlan, type Question } from '../../src/main/planning/planner.ts'
import { InputError } from '../../src/shared/input-error.ts'
import { constraintAmong } from '../support/constraint.ts'
import { chain, planOf, task } from '../shared/plan/plans.ts'
import { scratch } from './scratch.ts'

const good = planOf([task('a', { writes: ['a.ts'] })])
const request = (fields = {}) => ({
  repoPath: scratch(),
  spec: 'Add batches',
  agents: 4,
  constraints: [],
  checks: ['npm test'],
  ...fields,
})

/** Gives the answers in turn, and then stops as a usage limit would. */
function model(...answers: unknown[]) {
  const asked: Question[] = []
  const ask = async (question: Question) => {
    asked.push(question)
    return asked.length > answers.length ? { stop: 'limit' } : { answer: answers[asked.length - 1] }
  }
  return { asked, ask }
}

describe('generating a plan', () => {
  it('tells the planner the spec, checks, constraints and lessons, each as it was written', async () => {
    const { asked, ask } = model({ tasks: [task('a', { writes: ['./a.ts'] })] })
    const fields = {
      spec: 'Keep {{rules}} and $& as text',
      constraints: [constraintAmong('do not touch src/db', 'src/db/a.ts')],
      protect: ['LICENSE'],
      lessons: 'Mind the cache.',
    }
    expect(await generatePlan(request(fields), ask)).toEqual({ kind: 'plan', plan: good })
    expect(asked[0]?.prompt).toMatch(/^# Plan the work\n/)
    for (const text of [fields.spec, '`npm test`', '`src/db/**`', '`LICENSE`', fields.lessons]) {
      expect(asked[0]?.prompt).toContain(text)
    }
  })

  it('sends an invalid answer back with its errors and the whole request', async () => {
    const { asked, ask } = model(
      { tasks: [task('a', { dependsOn: ['typo'] })] },
      { tasks: [{ id: 'a' }] },
      good,
    )
    expect(await generatePlan(request(), ask)).toEqual({ kind: 'plan', plan: good })
    expect(asked.map(({ name }) => name)).toEqual(['draft', 'correction-1', 'correction-2'])
    expect(asked[1]?.prompt).toMatch(/^# Correct the plan\n.*"a" depends on "typo".*Add batches/s)
    expect(asked[2]?.prompt).toContain('tasks[0].title')
  })

  it('fails visibly after no JSON, cut-off JSON and no tasks, and invents no plan', async () => {
    const { asked, ask } = model(undefined, '{"tasks": [{"id"', { tasks: [] }, good)
    expect(await generatePlan(request(), ask)).toEqual({
      kind: 'invalid',
      message: expect.stringContaining('The plan has no tasks.'),
    })
    expect(asked).toHaveLength(3)
    expect(asked[2]?.prompt).toContain('not one complete JSON object')
  })

  it('passes a stop straight up, and asks the same again when it is run from the top', async () => {
    const same = request()
    const first = model({ tasks: [] })
    expect(await generatePlan(same, first.ask)).toEqual({ kind: 'stopped', stop: 'limit' })
    const second = model({ tasks: [] }, good)
    expect(await generatePlan(same, second.ask)).toMatchObject({ kind: 'plan' })
    expect(second.asked).toEqual(first.asked)
  })

  it('re-plans around what has landed and what failed', async () => {
    const replan = {
      landed: [{ id: 'types', title: 'Types' }],
      failed: [{ id: 'route', title: 'Route', reason: 'port 80 is taken' }],
    }
    const { asked, ask } = model(
      { tasks: [task('types')] },
      { tasks: [task('a', { writes: ['a.ts'], dependsOn: ['types'] })] },
    )
    expect(await generatePlan(request({ replan }), ask)).toEqual({ kind: 'plan', plan: good })
    expect(asked[0]?.prompt).toMatch(/`types` Types.*port 80 is taken/s)
    expect(asked[1]?.prompt).toContain('"types" belongs to a task that has landed')
  })

  it('says that the earlier plan stopped only if it did', async () => {
    const { asked, ask } = model(good, good)
    const previous = planOf([task('types'), task('route')])
    for (const landed of [previous.tasks.slice(0, 1), previous.tasks])
      await generatePlan(request({ replan: { landed, failed: [], previous } }), ask)
    expect(asked.map(({ prompt }) => prompt.includes('stopped part'))).toEqual([true, false])
  })

  it("uses the repository's template, and names it when a placeholder is unknown", async () => {
    const { asked, ask } = model(good)
    const using = (template: string) =>
      request({ repoPath: scratch({ '.downbeat/prompts/plan.md': template }) })
    await generatePlan(using('\uFEFFOurs:\r\n{{spec}}'), ask)
    expect(asked[0]?.prompt).toBe('Ours:\nAdd batches')
    const refused = generatePlan(using('{{sepc}}'), ask)
    await expect(refused).rejects.toThrow(InputError)
    await expect(refused).rejects.toThrow(/prompts\/plan\.md.*\{\{sepc\}\}.*\{\{spec\}\}/)
  })
})

describe('refining a plan', () => {
  it('gives the itemised score, and why earlier tries were discarded', async () => {
    const { asked, ask } = model(good)
    await refinePlan(
      { ...request(), plan: planOf(chain(4)), byPerson: false, discarded: ['It was padded.'] },
      ask,
    )
    expect(asked[0]?.prompt).toMatch(
      /^# Refine the plan\n.*100 points: .*\(t0, t1, t2, t3\).*It was padded.*finish sooner/s,
    )
  })

  it("holds the answer to a person's constraint", async () => {
    const moved = planOf([task('a', { writes: ['b.ts'] })])
    const { asked, ask } = model(good, moved)
    const constraints = [constraintAmong('do not touch a.ts', 'a.ts')]
    expect(
      await refinePlan({ ...request({ constraints }), plan: good, byPerson: true }, ask),
    ).toEqual({ kind: 'plan', plan: moved })
    expect(asked[0]?.prompt).toMatch(/`a.ts` is protected.*has sent it back/s)
  })
})

describe("the answer's schema", () => {
  it('is strict in every object, and has no keyword that a CLI refuses', () => {
    const objects: Record<string, object>[] = []
    const json = JSON.stringify(answerSchema, (_, value) => {
      if (value?.type === 'object') objects.push(value)
      return value
    })
    expect(json).not.toMatch(/\$schema|\$ref|"default"/)
    expect(objects).toHaveLength(4)
    for (const object of objects) {
      expect(object).toMatchObject({
        additionalProperties: false,
        required: Object.keys(object.properties ?? {}),
      })
    }
  })
})
