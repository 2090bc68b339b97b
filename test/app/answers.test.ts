import { expect, it } from 'vitest'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { planOf, setUpApp, statuses } from '../support/app.ts'
import { constraintAmong } from '../support/constraint.ts'

it('gives agents the last answer and the constraint of a renamed task, and nothing from a refinement that was stopped or failed', async () => {
  const question = 'How large may a batch be?'
  const asking = (...tasks) => ({
    ...planOf(...tasks),
    questions: [{ text: question, assumed: '100' }],
  })
  const renamed = asking({ id: 'first', title: 'Task a' }, 'other')
  const world = await setUpApp({
    rules: [
      {
        match: { heading: '# Refine the plan' },
        turns: [
          { end: { answer: renamed } },
          { end: { answer: renamed } },
          { steps: [{ say: 'Hm.' }], end: 'hang' },
          { end: { fail: 'The planner broke.' } },
        ],
      },
    ],
  })
  const run = await world.start(asking('a', 'b'), { settings: { requireReview: true } })
  const plan = () => run.do('run.plan')
  const refine = async (answer, constraints) => {
    await run.answer({ action: 'refine', constraints, answers: [{ question, answer }] })
  }
  await expect(
    run.answer({
      action: 'refine',
      constraints: [],
      answers: [{ question: 'Why?', answer: 'So' }],
    }),
  ).rejects.toThrow('Version 1 does not ask “Why?”.')
  await expect(run.do('run.stopRefining')).rejects.toThrow('The plan is not being refined.')

  await refine('fifty', [
    { ...constraintAmong('Use tabs'), taskId: 'a' },
    { ...constraintAmong('Be brief'), taskId: 'b' },
  ])
  await expect(run.answer({ action: 'approve' })).rejects.toThrow(/“Be brief” is for the task "b"/)
  const { constraints } = await plan()
  expect(constraints.map(({ taskId }) => taskId)).toEqual(['first', 'b'])
  await refine('500', constraints)
  await refine('nine thousand', constraints)
  await expect.poll(() => world.calls().length).toBe(3)
  await run.do('run.stopRefining')
  expect(await run.settled()).toMatchObject({ status: 'review', notices: [] })
  expect((await run.get()).calls.filter(({ endedAt }) => endedAt === null)).toEqual([])
  await refine('a million', constraints)
  expect(await run.settled()).toMatchObject({
    status: 'review',
    notices: [{ detail: expect.stringContaining('The plan is as it was.') }],
  })

  await run.answer({ action: 'edit', version: 1, plan: planSchema.parse(asking('a', 'b', 'c')) })
  await run.settled()
  const edited = await plan()
  expect(edited.constraints.map(({ taskId }) => taskId)).toEqual(['a', 'b'])
  expect(edited.versions.map(({ basedOn, plan }) => [basedOn, plan.questions[0].assumed])).toEqual([
    [null, '100'],
    [1, 'fifty'],
    [2, '500'],
    [1, '100'],
  ])

  await run.answer({ action: 'approve', version: 3, constraints: constraints.slice(0, 1) })
  expect(statuses(await run.settled())).toEqual({ first: 'landed', other: 'landed' })
  const [{ prompt }] = world.calls('first')
  expect(prompt).toMatch(/batch be\? Answer: 500[^]*Use tabs/)
  expect(prompt).not.toMatch(/fifty|nine thousand|a million|Answer: 100/)
  expect(world.calls()[1].prompt).toContain(`${question} Answer: 500`)
  expect(world.calls()[1].prompt).not.toContain('Answer: fifty')
})
