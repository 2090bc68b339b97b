import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { directStepRunner } from '../../src/main/engine/step-runner.ts'
import {
  compilePipeline,
  createEngine,
  defineFragment,
  defineNode,
  definePipeline,
  fatal,
  InputError,
  needsHuman,
  ok,
  repair,
  retry,
  stop,
} from '../../src/main/library/engine.ts'
import { open, runToRest, scripted, statesEntered } from './harness.ts'

const plan = defineNode({
  name: 'plan',
  llmLabel: 'claude:sonnet',
  requires: z.object({ task: z.string() }),
  provides: z.object({ plan: z.string() }),
  run: ({ task }) => ok({ plan: `plan for ${task}` }),
})
const execute = defineNode({
  name: 'execute',
  requires: z.object({ plan: z.string() }),
  provides: z.object({ result: z.string() }),
  run: async ({ plan }) => ({ ok: true, provides: { result: `did ${plan}` } }),
})
const only = (node, placement?, options?) =>
  compilePipeline(definePipeline('p').then(node, placement).build(), options)

describe('a pipeline', () => {
  const machine = compilePipeline(
    definePipeline<{ task: string }>('p').then(plan).then(execute).build(),
  )

  it('passes what each node provides to the next, and records every transition', async () => {
    const heard = []
    const engine = createEngine({
      now: () => 7,
      onTransition: (transition) => heard.push(transition),
    })
    expect(await runToRest(engine, machine, { task: '한글' })).toMatchObject({
      state: 'DONE',
      status: 'done',
    })
    expect(engine.context('run')).toEqual({
      task: '한글',
      plan: 'plan for 한글',
      result: 'did plan for 한글',
    })
    expect(engine.audit('run')).toMatchObject([
      { seq: 1, from: null, to: 'plan', outcome: 'start', changed: ['task'], at: 7 },
      { seq: 2, from: 'plan', to: 'execute', outcome: 'ok', changed: ['plan'] },
      { seq: 3, from: 'execute', to: 'DONE', outcome: 'ok', changed: ['result'] },
    ])
    expect(heard).toEqual(engine.audit('run'))
    expect(engine.audit('run', 2)).toEqual([heard[2]])
    expect(
      engine
        .auditJsonLines('run')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(heard)
    expect(engine.usedModels('run')).toEqual({ plan: ['claude:sonnet'] })
  })

  it('keeps its table as plain data', async () => {
    const engine = createEngine()
    await runToRest(engine, machine, { task: 't' })
    expect(engine.table('run')).toStrictEqual(machine.table)
    expect(machine.table.edges).toContainEqual({
      from: 'plan',
      to: 'execute',
      on: 'ok',
      label: 'ok',
    })
  })

  it.each([
    [stop('nothing to do'), 'done', 'nothing to do'],
    [needsHuman('which one?'), 'needs-human', 'which one?'],
    [fatal('broken'), 'failed', 'broken'],
    [() => Promise.reject(new Error('thrown')), 'failed', 'thrown'],
    [() => undefined, 'failed', '"first" returned no outcome.'],
  ])('ends early on outcome %#, as %s', async (outcome, status, detail) => {
    const second = scripted('second')
    const early = compilePipeline(
      definePipeline('p').then(scripted('first', outcome)).then(second).build(),
    )
    expect(await runToRest(createEngine(), early)).toMatchObject({ status, detail })
    expect(second.calls).toEqual([])
  })

  it('retries with the hint and a new key, then asks a person, who may continue', async () => {
    const node = scripted('flaky', retry('a'), retry('b'), retry('c'), retry('d'), ok())
    const engine = createEngine()
    expect(await runToRest(engine, only(node, { retries: 2 }))).toMatchObject({
      status: 'needs-human',
      detail: 'c',
    })
    expect(engine.continueRun('run', 'try harder', 'cli').ok).toBe(true)
    expect((await engine.advance('run')).run.status).toBe('done')
    expect(node.calls.map(({ attempt, hint, answer }) => [attempt, hint, answer])).toEqual([
      [1, undefined, undefined],
      [2, 'a', undefined],
      [3, 'b', undefined],
      [1, 'b', 'try harder'],
      [2, 'd', 'try harder'],
    ])
    expect(new Set(node.calls.map(({ key }) => key)).size).toBe(5)
    expect(engine.audit('run')).toContainEqual(
      expect.objectContaining({ outcome: 'continue', by: 'cli' }),
    )
    expect(engine.continueRun('run')).toMatchObject({ ok: false, reason: 'stale' })
  })

  it('gives each use of a fragment states of its own', async () => {
    const fragment = defineFragment()
      .then(scripted('a'))
      .gate(scripted('check'))
      .repair(scripted('fix'), { budget: 1 })
      .build()
    const engine = createEngine()
    await runToRest(
      engine,
      compilePipeline(definePipeline('p').use(fragment).use(fragment).build()),
    )
    expect(statesEntered(engine)).toEqual(['a', 'check', 'a#2', 'check#2', 'DONE'])
  })

  it('runs the terminal executor before it counts as ended, and survives its throw', async () => {
    const engine = createEngine()
    const FAILED = (_context, { runId, detail }) => {
      engine.setFields(runId, { seen: engine.run(runId).status, detail })
      throw new Error('no summary')
    }
    engine.start(
      only(scripted('a', fatal('why')), {}, { terminalExecutors: { FAILED } }),
      {},
      { id: 'run', fields: { title: 'T' } },
    )
    expect((await engine.advance('run')).run).toMatchObject({ status: 'failed', detail: 'why' })
    expect(engine.fields('run')).toEqual({ title: 'T', seen: 'running', detail: 'why' })
    expect(engine.audit('run').at(-1)).toMatchObject({ outcome: 'end', detail: 'no summary' })
  })

  it('is entered again where it says that it may be', async () => {
    const engine = createEngine()
    const entries = {
      again: { to: 'execute', enter: (_context, plan) => (plan ? { plan } : 'Give a plan.') },
    }
    const pipeline = definePipeline<{ task: string }>('p').then(plan).then(execute).build()
    await runToRest(engine, compilePipeline(pipeline, { entries }), { task: 't' })
    expect(engine.reenter('run', 'toString')).toMatchObject({ reason: 'invalid' })
    expect(engine.reenter('run', 'again')).toMatchObject({ message: 'Give a plan.' })
    expect(engine.reenter('run', 'again', 'B').ok).toBe(true)
    expect(engine.reenter('run', 'again', 'C')).toMatchObject({ reason: 'stale' })
    await engine.advance('run')
    expect(engine.context('run').result).toBe('did B')
    expect(engine.path('run').visits).toEqual({ plan: 1, execute: 2, DONE: 2 })
  })

  it('lets a node be tested with no engine', async () => {
    expect(
      await plan.run({ task: 't' }, { attempt: 1, settings: {}, step: directStepRunner }),
    ).toEqual(ok({ plan: 'plan for t' }))
  })
})

describe('contracts at run time', () => {
  const providing = (provides, value) =>
    only(defineNode({ name: 'n', provides: z.object(provides), run: () => ok(value) }))

  it('refuses, by key, a node that lies about its output', async () => {
    const engine = createEngine()
    const run = await runToRest(engine, providing({ plan: z.string() }, { plan: 42 }))
    expect(run).toMatchObject({
      status: 'failed',
      detail: expect.stringMatching(/"n" did not provide.*"plan"/),
    })
    expect(engine.context('run')).toEqual({})
  })

  it('refuses, by key, a context that was corrupted between sessions', async () => {
    const database = open()
    const engine = createEngine({ database })
    engine.start(only(plan), { task: 't' }, { id: 'run' })
    database.exec("UPDATE engine_context SET value = '17'")
    expect((await engine.advance('run')).run.detail).toMatch(/not what "plan" requires: "task"/)
  })

  it.each([new Date(0), new Map(), Number.NaN, 1n])(
    'refuses %s, which would resume as something else',
    async (value) => {
      const run = await runToRest(
        createEngine(),
        providing({ a: z.unknown() }, { a: { b: [value] } }),
      )
      expect(run.detail).toMatch(/^"a\.b\.0" cannot be stored/)
    },
  )

  it('folds in only what was declared, and nothing reaches the counters', async () => {
    const engine = createEngine()
    const run = await runToRest(
      engine,
      providing({ attempt: z.number() }, { attempt: 99, repairs: 99 }),
    )
    expect(engine.context('run')).toEqual({ attempt: 99 })
    expect(run.ledger).toMatchObject({ attempt: 1, repairs: 0 })
  })

  it('fails a step that asks for repair outside a gate', async () => {
    const run = await runToRest(createEngine(), only(scripted('step', repair({ summary: 'red' }))))
    expect(run).toMatchObject({
      status: 'failed',
      detail: '"step" asked for repair outside a gate: red',
    })
  })

  it('refuses a repair node that provides something', () => {
    const pipeline = definePipeline('p').gate(scripted('check')).repair(plan, { budget: 1 }).build()
    expect(() => compilePipeline(pipeline)).toThrow('may not provide "plan"')
  })

  it('records no run for a bad seed', () => {
    const engine = createEngine()
    const machine = only(plan, {}, { seedSchema: z.object({ task: z.string() }) })
    expect(() => engine.start(machine, {})).toThrow(InputError)
    expect(engine.runs()).toEqual([])
  })
})

describe('settings', () => {
  const seen = []
  const node = defineNode({
    name: 'n',
    settings: z.object({ a: z.number(), b: z.number(), c: z.number(), d: z.number().default(0) }),
    run: (_context, { settings }) => (seen.push(settings), ok()),
  })
  const settingDefaults = { n: { a: 1, b: 1, c: 1 } }

  it('are the override, else the placement, else the default', async () => {
    const options = { settingDefaults, settingOverrides: { n: { a: 3, b: undefined } } }
    await runToRest(createEngine(), only(node, { settings: { a: 2, b: 2 } }, options))
    expect(seen).toEqual([{ a: 3, b: 2, c: 1, d: 0 }])
  })

  it.each([
    [{ n: { a: 'x' } }, /settings of "n" are not valid: "a"/],
    [{ n: { e: 1 } }, /"n" has no setting "e"/],
    [{ m: {} }, /no node "m"/],
  ])('refuse the override %j before anything runs', (settingOverrides, message) => {
    expect(() => only(node, {}, { settingDefaults, settingOverrides })).toThrow(message)
  })
})
