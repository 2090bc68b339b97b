import { describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { Engine } from '../../src/main/engine/engine.ts'
import {
  compilePipeline,
  createEngine,
  defineMachine,
  defineNode,
  definePipeline,
  DurableWriteError,
  makeRunId,
  ok,
  retry,
  StructureChangedError,
  wait,
} from '../../src/main/library/engine.ts'
import { createEngineStore } from '../../src/main/store/engine-store.ts'
import { never, open, runToRest, scripted, temporaryFile } from './harness.ts'

const chain = (...nodes) =>
  compilePipeline(nodes.reduce((builder, node) => builder.then(node), definePipeline('p')).build())
const processes = { self: () => ({ pid: 1, start: 'a' }), isAlive: () => true }
const fault = (code) => Object.assign(new Error(code), { code })

describe('starting', () => {
  it('is idempotent for a given id', () => {
    const engine = createEngine()
    const machine = chain(scripted('a'))
    const first = engine.start(machine, { n: 1 }, { id: 'run' })
    expect(engine.start(machine, { n: 2 }, { id: 'run' })).toEqual(first)
    expect(engine.context('run')).toEqual({ n: 1 })
  })

  it("rolls back with the caller's own transaction", () => {
    const database = open()
    const engine = createEngine({ database })
    const both = database.transaction(() => {
      engine.start(chain(scripted('a')), {})
      throw new Error('my row was refused')
    })
    expect(both).toThrow('my row was refused')
    expect(engine.runs()).toEqual([])
  })

  it('makes distinct ids within one millisecond', () => {
    expect(new Set(Array.from({ length: 10_000 }, () => makeRunId('a b/c', 0))).size).toBe(10_000)
    expect(makeRunId('a b/c', 0)).toMatch(/^a-b-c-19700101000000-[0-9a-f]{16}$/)
  })
})

describe('resuming', () => {
  it('replays recorded steps, and runs again those that `record` kept out', async () => {
    const ran = []
    const steps = async ({ step }) => [
      await step.do('paid', () => (ran.push('paid'), { n: 1 })),
      await step.do('void', () => void ran.push('void')),
      await step.do('limited', () => (ran.push('limited'), 'limit'), {
        record: (value) => value !== 'limit',
      }),
    ]
    let replayed
    const node = scripted(
      'n',
      (options) => steps(options).then(never),
      async (options) => ((replayed = await steps(options)), ok()),
    )
    const database = open()
    const first = createEngine({ database })
    const interrupted = runToRest(first, chain(node))
    await expect.poll(() => ran).toHaveLength(3)
    await first.abandon()
    expect(await interrupted).toMatchObject({ status: 'running', seq: 1 })
    expect(node.calls[0].signal.reason.why).toBe('abandoned')

    await createEngine({ database, machines: [chain(node)] }).advance('run')
    expect(ran).toEqual(['paid', 'void', 'limited', 'limited'])
    expect(replayed).toEqual([{ n: 1 }, undefined, 'limit'])
    expect(node.calls[1].key).toBe(node.calls[0].key)
  })

  it('refuses a changed structure by name, and leaves the run as it is', async () => {
    const database = open()
    const before = createEngine({ database }).start(
      chain(scripted('a'), scripted('b')),
      {},
      { id: 'run' },
    )
    const engine = createEngine({ database, machines: [chain(scripted('a'), scripted('c'))] })
    await expect(engine.advance('run')).rejects.toThrow(StructureChangedError)
    await expect(engine.advance('run')).rejects.toThrow(
      /"p" has changed.*"c" was added, "b" was removed/,
    )
    expect(engine.run('run')).toEqual(before)
    expect(engine.holder('run')).toBeUndefined()
  })

  it('accepts changed models, settings and budgets', async () => {
    const version = (n) => {
      const node = defineNode({
        name: 'a',
        llmLabel: `model-${n}`,
        settings: z.object({ n: z.number() }),
        run: () => ok(),
      })
      const builder = definePipeline('p').then(node, { retries: n, settings: { n } })
      return compilePipeline(
        builder.gate(scripted('check')).repair(scripted('fix'), { budget: n, free: n }).build(),
      )
    }
    const database = open()
    createEngine({ database }).start(version(0), {}, { id: 'run' })
    const engine = createEngine({ database, machines: [version(2)] })
    expect((await engine.advance('run')).run.status).toBe('done')
  })

  it('reads the context once and the history never, and writes only the keys that change', async () => {
    const store = createEngineStore(open())
    const engine = new Engine({ store, processes })
    const counter = defineNode({
      name: 'n',
      requires: z.object({ n: z.number() }),
      provides: z.object({ n: z.number() }),
      run: ({ n }) => ok({ n: n + 1 }),
    })
    engine.start(
      chain(...Array(50).fill(counter)),
      { n: 0, large: 'x'.repeat(100_000) },
      { id: 'run' },
    )
    const [context, transitions, edgeCounts, putContext] = [
      'context',
      'transitions',
      'edgeCounts',
      'putContext',
    ].map((name) => vi.spyOn(store, name))
    await engine.advance('run')
    expect([context, transitions, edgeCounts].map((spy) => spy.mock.calls.length)).toEqual([
      1, 0, 0,
    ])
    expect(putContext.mock.calls).toEqual(
      Array.from({ length: 50 }, (_, n) => ['run', { n: n + 1 }]),
    )
  })
})

describe('a failing disk', () => {
  it('leaves the run resumable when the database is really full', async () => {
    const database = open(temporaryFile())
    const engine = createEngine({ database })
    const large = defineNode({
      name: 'large',
      provides: z.object({ text: z.string() }),
      run: () => ok({ text: 'x'.repeat(200_000) }),
    })
    engine.start(chain(large), {}, { id: 'run' })
    database.pragma(`max_page_count = ${Number(database.pragma('page_count', { simple: true }))}`)
    await expect(engine.advance('run')).rejects.toThrow(DurableWriteError)
    expect(engine.run('run')).toMatchObject({ status: 'running', state: 'large' })
    database.pragma('max_page_count = 100000')
    expect((await engine.advance('run')).run.status).toBe('done')
  })

  it('is ridden out when it passes, without running the node again', async () => {
    const store = createEngineStore(open())
    const node = scripted('n', () => {
      vi.spyOn(store, 'appendTransition').mockThrowOnce(fault('SQLITE_IOERR_FSYNC'))
      return ok()
    })
    expect((await runToRest(new Engine({ store, processes }), chain(node))).status).toBe('done')
    expect(node.calls).toHaveLength(1)
  })

  it("is not hidden by a node that swallows its step's error", async () => {
    const store = createEngineStore(open())
    vi.spyOn(store, 'putStep').mockThrow(fault('SQLITE_FULL'))
    const engine = new Engine({ store, processes })
    const node = scripted('n', ({ step }) => step.do('s', () => ok()).catch(() => retry('oh well')))
    await expect(runToRest(engine, chain(node))).rejects.toThrow(DurableWriteError)
    expect(engine.run('run')).toMatchObject({ status: 'running', seq: 1 })
  })

  it("does not fail the run when it is the node's own write that meets it", async () => {
    const engine = createEngine()
    const node = scripted('n', () => Promise.reject(fault('ENOSPC')), ok())
    await expect(runToRest(engine, chain(node))).rejects.toThrow(DurableWriteError)
    expect((await engine.advance('run')).run.status).toBe('done')
  })
})

describe('cancelling', () => {
  it('ends the whole tree, aborts what executes, and leaves finished children alone', async () => {
    const engine = createEngine()
    const node = scripted('n', wait('slot'), ok(), never)
    const machine = chain(node)
    await runToRest(engine, machine)
    for (const id of ['done', 'busy']) engine.start(machine, {}, { id, parent: 'run' })
    await engine.advance('done')
    const advancing = engine.advance('busy')
    await expect.poll(() => node.calls).toHaveLength(3)
    expect(engine.cancel('run', 'console').map(({ id }) => id)).toEqual(['run', 'busy'])
    expect(await advancing).toMatchObject({ kind: 'ended', run: { status: 'cancelled' } })
    expect(node.calls[2].signal.reason.why).toBe('cancelled')
    expect(engine.run('done').status).toBe('done')
    expect(engine.cancel('run')).toEqual([])
    expect(engine.start(machine, {}, { parent: 'run' }).status).toBe('cancelled')
  })

  it('reaches an executor in another engine', async () => {
    const database = open()
    const node = scripted('n', never)
    const running = runToRest(createEngine({ database, pollMs: 5 }), chain(node))
    await expect.poll(() => node.calls).toHaveLength(1)
    createEngine({ database }).cancel('run')
    expect((await running).status).toBe('cancelled')
    expect(node.calls[0].signal.reason.why).toBe('cancelled')
  })
})

describe('a declared machine', () => {
  const counting = (overrides = {}) =>
    defineMachine({
      name: 'count',
      start: 'add',
      onError: 'broken',
      init: () => ({ n: 0 }),
      states: {
        add: { execute: ({ n }) => ok({ n: n + 1 }) },
        enough: { end: 'done' },
        broken: { end: 'failed' },
      },
      edges: [
        { from: 'add', to: 'add', on: 'ok', when: ({ context }) => context.n < 3 },
        { from: 'add', to: 'enough', on: 'ok' },
      ],
      ...overrides,
    })

  it('takes the first edge whose guard holds', async () => {
    const engine = createEngine()
    expect((await runToRest(engine, counting())).state).toBe('enough')
    expect(engine.context('run')).toEqual({ n: 3 })
  })

  it('fails visibly on an outcome that no edge takes', async () => {
    const run = await runToRest(
      createEngine(),
      counting({ edges: [{ from: 'add', to: 'add', on: 'retry' }] }),
    )
    expect(run).toMatchObject({ state: 'broken', detail: 'No edge leaves "add" on "ok".' })
  })

  it.each([
    [{ start: 'typo' }, 'no state "typo"'],
    [{ edges: [] }, '"add" has no edge out'],
    [{ onError: 'add' }, 'must be an end state'],
  ])('is refused with %j', (overrides, message) => {
    expect(() => counting(overrides)).toThrow(message)
  })
})
