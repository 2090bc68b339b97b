import { expect, it } from 'vitest'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { planner, planOf, setUpApp, statuses } from '../support/app.ts'
import { constraintAmong } from '../support/constraint.ts'
import { createRepository } from '../support/repository.ts'

it('refines on request, keeps the lower score, refuses a stale answer, and runs the version that was approved', async () => {
  const world = await setUpApp({
    rules: [
      planner('Plan the work', planOf('a', 'b')),
      planner('Refine the plan', planOf('a', 'c:a')),
    ],
  })
  const run = await world.start(undefined, { spec: '# Sample work!' })
  const first = await run.settled()
  expect(first).toMatchObject({ status: 'review', score: 100 })
  expect(world.repo.git('branch', '--list', 'downbeat/*')).toBe('')

  const shown: string[] = []
  const watch = () =>
    world.app.subscribe(({ runs }) => shown.push(...runs.map(({ headline }) => headline)))
  watch()

  await run.answer({ action: 'edit', constraints: [constraintAmong('Be brief')] })
  await run.settled()

  await run.answer({
    action: 'refine',
    constraints: [constraintAmong('Be brief'), constraintAmong('Do not touch b.txt', 'b.txt')],
  })
  expect(await run.settled()).toMatchObject({ status: 'review', score: 0 })
  expect(world.calls()[1]).toMatchObject({
    readOnly: true,
    prompt: expect.stringContaining('Do not touch b.txt'),
  })
  await expect(
    run.do('run.review', { reviewId: first.reviewId ?? '', answer: { action: 'approve' } }),
  ).rejects.toThrow('Nothing was done.')
  await expect(run.answer({ action: 'approve', version: 1 })).rejects.toThrow(
    /Version 1 is not valid.*b\.txt/,
  )
  await expect(
    run.answer({ action: 'edit', plan: planSchema.parse(planOf('a:c', 'c:a')) }),
  ).rejects.toThrow(/The edited plan is not valid.*a → c → a/)

  await run.answer({ action: 'edit', plan: planSchema.parse(planOf('d')) })
  await world.restart()
  watch()
  await run.answer({ action: 'approve', version: 2 })
  expect(await run.do('run.get')).toMatchObject({ status: 'running' })
  expect(statuses(await run.settled())).toEqual({ a: 'landed', c: 'landed' })
  expect(shown).toContain('Refining the plan')
  expect(shown).not.toContain('Planning')
  expect((await run.do('run.get')).title).toBe(first.title)
  expect(await run.do('run.plan')).toMatchObject({
    approved: 2,
    versions: [{ origin: 'generated' }, { origin: 'constrained' }, { origin: 'edited' }],
  })

  const history = await run.do('run.history')
  expect(
    history
      .filter(({ kind, text }) => kind === 'decision' || text.startsWith('Version'))
      .map(({ actor, text }) => `${actor}: ${text}`),
  ).toEqual([
    expect.stringMatching(/^You, in the console: Started the run from main at /),
    'Downbeat: Version 1 was drafted: 2 tasks, score 100.',
    'You, in the console: Changed the constraints.',
    'You, in the console: Asked for a refinement: “Do not touch b.txt”',
    'Downbeat: Version 2 follows your constraints: 2 tasks, score 0.',
    'You, in the console: Edited the plan.',
    'Downbeat: Version 3 is your edit: 1 task, score 100.',
    'You, in the console: Approved version 2.',
  ])

  const calls = world.calls().length
  const again = world.handleOn((await run.do('run.again', { version: 3 })).runId)
  expect(await again.settled()).toMatchObject({
    status: 'review',
    title: first.title,
    branch: 'downbeat/sample-work-2',
  })
  expect(await again.do('run.plan')).toMatchObject({
    versions: [{ plan: { tasks: [{ id: 'd' }] } }],
    constraints: [{ text: 'Be brief' }, { protect: ['b.txt'] }],
  })
  const early = world.handleOn((await run.do('run.again', { version: 1 })).runId)
  expect(await early.do('run.plan')).toMatchObject({
    constraints: [{ text: 'Be brief' }],
    assumptions: [expect.stringMatching(/“Do not touch b.txt” is left out.*Task "b" writes/)],
  })
  await again.answer({ action: 'reject' })
  expect(await again.settled()).toMatchObject({ status: 'cancelled', headline: 'Plan rejected' })
  expect(world.calls()).toHaveLength(calls)
})

it('says why no plan could be made, and goes back to review when only a refinement fails', async () => {
  const fails = { end: { fail: 'The model gave up.' }, steps: [{ say: 'Looking.' }] }
  const world = await setUpApp({
    rules: [
      { match: { heading: '# Plan the work' }, turns: [fails, { end: { answer: planOf('a') } }] },
      { match: { heading: '# Refine the plan' }, turns: [fails] },
    ],
  })
  const run = await world.start()
  expect(await run.settled()).toMatchObject({
    status: 'failed',
    notices: [
      { title: 'No plan could be made.', detail: expect.stringContaining('The model gave up.') },
    ],
  })

  await run.do('run.resume')
  await run.answer({ action: 'refine', constraints: [constraintAmong('Smaller tasks')] })
  expect(await run.settled()).toMatchObject({
    status: 'review',
    notices: [{ title: 'The refinement failed.' }],
  })
})

it("gives agents the repository's lessons and templates, and pauses on a template that is broken", async () => {
  const template = '.downbeat/prompts/task.md'
  const repo = createRepository({
    '.downbeat/lessons/always.md': 'Dates are UTC.',
    '.downbeat/lessons/billing.md': '---\nkeywords: invoice\n---\nAmounts are cents.',
    [template]: '# Task {{id}}: {{titel}}',
  })
  const world = await setUpApp({ repo })
  const run = await world.start(undefined, { quick: true, spec: '# Print {{spec}} dates' })

  const paused = await run.settled()
  expect(paused.status).toBe('paused')
  expect(paused.notices[0]?.detail).toMatch(/\.downbeat\/prompts\/task\.md: .*titel/)

  repo.write({ [template]: '# Task {{id}}: {{title}}\n\nHouse rules.\n\n{{context}}' })
  await run.do('run.resume')
  expect(statuses(await run.settled())).toEqual({ task: 'landed' })
  expect(world.calls().map(({ prompt }) => prompt.trim())).toEqual([
    '# Task task: Print {{spec}} dates\n\nHouse rules.\n\n## Lessons from this repository\n\n### always.md\n\nDates are UTC.',
  ])
  const { calls } = await world.app.call('task.get', run.at('task'))
  expect(calls.filter(({ endedAt }) => endedAt === null)).toEqual([])
})
