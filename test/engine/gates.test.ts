import { expect, it } from 'vitest'
import { z } from 'zod'
import {
  compilePipeline,
  createEngine,
  defineNode,
  definePipeline,
  needsHuman,
  ok,
  repair,
  wait,
} from '../../src/main/library/engine.ts'
import { runToRest, scripted, statesEntered } from './harness.ts'

const red = (summary = 'red', options = {}) => repair({ summary }, options)
const gated = (checks, fix, budget, options?) =>
  compilePipeline(
    definePipeline('p')
      .gate(...checks)
      .repair(fix, budget)
      .build(),
    options,
  )

it('goes back to the first check after a repair, and tells the repair what failed', async () => {
  const told = []
  const fix = defineNode({
    name: 'fix',
    requires: z.object({
      lastFailure: z.object({ summary: z.string() }),
      priorAttemptSummaries: z.array(z.string()),
    }),
    run: (context) => (told.push(context), ok()),
  })
  const engine = createEngine()
  await runToRest(
    engine,
    gated([scripted('lint'), scripted('test', red('one'), red('two'), ok())], fix, { budget: 2 }),
  )
  expect(statesEntered(engine).join(' ')).toBe('lint test fix lint test fix lint test DONE')
  expect(told).toEqual([
    { lastFailure: { summary: 'one' }, priorAttemptSummaries: [] },
    { lastFailure: { summary: 'two' }, priorAttemptSummaries: ['one'] },
  ])
  expect(engine.path('run').visits).toEqual({ lint: 3, test: 3, fix: 2, DONE: 1 })
  expect(engine.path('run').edges).toContainEqual({
    from: 'test',
    to: 'fix',
    label: 'repair',
    count: 2,
  })
})

it('gives each gate a budget of its own', async () => {
  const fix = scripted('fix')
  const pipeline = definePipeline('p')
    .gate(scripted('a', red(), red(), ok()))
    .repair(fix, { budget: 2 })
    .gate(scripted('b', red(), red(), ok()))
    .repair(fix, { budget: 2 })
    .build()
  expect((await runToRest(createEngine(), compilePipeline(pipeline))).status).toBe('done')
  expect(fix.calls).toHaveLength(4)
})

it('asks a person when the budget is spent, and starts the gate over with their answer', async () => {
  const fix = scripted('fix')
  const engine = createEngine()
  const machine = gated(
    [scripted('lint'), scripted('test', red(), red('still'), red(), ok())],
    fix,
    { budget: 1 },
  )
  expect(await runToRest(engine, machine)).toMatchObject({ status: 'needs-human', detail: 'still' })
  engine.continueRun('run', 'look at the clock')
  expect((await engine.advance('run')).run.status).toBe('done')
  expect(statesEntered(engine).join(' ')).toBe(
    'lint test fix lint test NEEDS_HUMAN lint test fix lint test DONE',
  )
  expect(fix.calls.map(({ answer }) => answer)).toEqual([undefined, 'look at the clock'])
})

it('continues a repair that asked a question at the repair, with the failure still known', async () => {
  const fix = defineNode({
    name: 'fix',
    requires: z.object({ lastFailure: z.object({ summary: z.literal('red') }) }),
    run: (_context, { answer }) => (answer ? ok() : needsHuman('how?')),
  })
  const engine = createEngine()
  await runToRest(engine, gated([scripted('test', red(), ok())], fix, { budget: 1 }))
  engine.continueRun('run', 'so')
  await engine.advance('run')
  expect(statesEntered(engine).join(' ')).toBe('test fix NEEDS_HUMAN fix test DONE')
})

it('charges nothing for free failures until their own bound, and then the budget', async () => {
  const fix = scripted('fix')
  const machine = gated([scripted('land', red('overtaken', { free: true }))], fix, {
    budget: 1,
    free: 3,
  })
  expect((await runToRest(createEngine(), machine)).status).toBe('needs-human')
  expect(fix.calls).toHaveLength(4)
})

it('repairs a free failure even when the budget is spent', async () => {
  const check = scripted('land', red(), red('overtaken', { free: true }), ok())
  const run = await runToRest(
    createEngine(),
    gated([check], scripted('fix'), { budget: 1, free: 1 }),
  )
  expect(run.status).toBe('done')
})

it('runs a durable step in a check afresh after a repair', async () => {
  const results = [false, true]
  const check = scripted('test', async ({ step }) =>
    (await step.do('run', () => results.shift())) ? ok() : red(),
  )
  expect(
    (await runToRest(createEngine(), gated([check], scripted('fix'), { budget: 1 }))).status,
  ).toBe('done')
})

it('lets checks and repairs wait, at no cost in budget', async () => {
  const engine = createEngine()
  const machine = gated(
    [scripted('land', wait('landing'), red(), ok())],
    scripted('fix', wait('slot'), ok()),
    { budget: 1 },
  )
  expect((await runToRest(engine, machine)).wait.name).toBe('landing')
  engine.wake('run')
  expect((await engine.advance('run')).run.wait.name).toBe('slot')
  engine.wake('run')
  expect((await engine.advance('run')).run.status).toBe('done')
})

it("holds failures to the application's schema", async () => {
  const failureSchema = z.object({ summary: z.string(), command: z.string() })
  const machine = gated(
    [scripted('test', red())],
    scripted('fix'),
    { budget: 1 },
    { failureSchema },
  )
  expect((await runToRest(createEngine(), machine)).detail).toMatch(/malformed failure: "command"/)
})
