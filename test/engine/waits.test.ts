import { expect, it } from 'vitest'
import { z } from 'zod'
import {
  compilePipeline,
  createEngine,
  defineNode,
  definePipeline,
  ok,
  wait,
} from '../../src/main/library/engine.ts'
import { never, open, runToRest, scripted, temporaryFile } from './harness.ts'

const only = (node) => compilePipeline(definePipeline('p').then(node).build())
const asking = (onAnswer = (payload) => ok({ colour: payload.colour })) =>
  only(
    defineNode({
      name: 'ask',
      provides: z.object({ colour: z.string() }),
      signals: { person: z.object({ colour: z.enum(['red', 'blue']) }) },
      run: (_context, { received }) =>
        received ? onAnswer(received.payload) : wait('person', { detail: { text: 'Which?' } }),
    }),
  )

it('takes an answer from another connection while the lease is held here', async () => {
  const file = temporaryFile()
  const machine = asking()
  const engine = createEngine({ database: open(file) })
  const other = createEngine({ database: open(file), machines: [machine] })
  const { wait } = await runToRest(engine, machine)
  engine.acquire('run')
  expect(other.run('run').wait).toMatchObject({
    name: 'person',
    detail: { text: 'Which?' },
    until: null,
  })
  expect(engine.due()).toEqual([])

  expect(other.signal('run', wait.id, { colour: 'blue' }, 'cli').ok).toBe(true)
  expect(engine.due()).toMatchObject([{ id: 'run' }])
  await engine.advance('run')
  expect(engine.context('run')).toEqual({ colour: 'blue' })
  expect(engine.audit('run')).toContainEqual(
    expect.objectContaining({ outcome: 'signal', by: 'cli' }),
  )
})

it('refuses an answer that is malformed, misdirected, second or late, and keeps the first', async () => {
  const engine = createEngine()
  const { wait } = await runToRest(engine, asking())
  expect(engine.signal('run', wait.id, { colour: 'green' })).toMatchObject({
    reason: 'invalid',
    message: expect.stringContaining('"colour"'),
  })
  expect(engine.signal('run', 'other', { colour: 'red' })).toMatchObject({ reason: 'stale' })
  expect(engine.signal('nope', wait.id, { colour: 'red' })).toMatchObject({ reason: 'unknown-run' })
  expect(engine.signal('run', wait.id, { colour: 'red' }).ok).toBe(true)
  expect(engine.signal('run', wait.id, { colour: 'blue' })).toMatchObject({ reason: 'stale' })
  await engine.advance('run')
  expect(engine.signal('run', wait.id, { colour: 'blue' })).toMatchObject({ reason: 'stale' })
  expect(engine.context('run')).toEqual({ colour: 'red' })
})

it.each(['slot', 'constructor'])(
  'takes no answer to the wait "%s", which has no schema',
  async (name) => {
    const engine = createEngine()
    const run = await runToRest(engine, only(scripted('n', wait(name))))
    expect(engine.signal('run', run.wait.id, {})).toMatchObject({ reason: 'invalid' })
  },
)

it('gives an answer again after a crash', async () => {
  const database = open()
  const reached = Promise.withResolvers()
  const first = createEngine({ database })
  const { wait } = await runToRest(
    first,
    asking(() => (reached.resolve(), never())),
  )
  first.signal('run', wait.id, { colour: 'red' })
  void first.advance('run')
  await reached.promise
  await first.close()

  const second = createEngine({ database, machines: [asking()] })
  await second.advance('run')
  expect(second.context('run')).toEqual({ colour: 'red' })
})

it('keeps the wait and the history as they were when a woken node finds nothing new', async () => {
  const node = scripted('n', wait('slot'), wait('slot'), wait('slot', { detail: 'second in line' }))
  const engine = createEngine()
  const before = await runToRest(engine, only(node))
  await engine.advance('run')
  expect(node.calls).toHaveLength(1)

  engine.wake('run')
  expect((await engine.advance('run')).run).toMatchObject({ wait: before.wait, seq: before.seq })
  engine.wake('run')
  expect((await engine.advance('run')).run.wait.id).not.toBe(before.wait.id)
  expect(new Set(node.calls.map(({ key, attempt }) => `${key} ${attempt}`)).size).toBe(1)
  expect(node.calls[1].waited).toEqual(before.wait)
})

it('does not lose a wake that comes while the node is deciding to wait', async () => {
  const engine = createEngine()
  const node = scripted('n', () => (engine.wake('run'), wait('slot')), ok())
  expect((await runToRest(engine, only(node))).status).toBe('done')
})

it('fires a timer by the wall clock, in a later session', async () => {
  const database = open()
  const machine = only(scripted('n', wait('limit', { until: 5000 }), ok()))
  await runToRest(createEngine({ database, now: () => 0 }), machine)
  let now = 4999
  const engine = createEngine({ database, machines: [machine], now: () => now })
  expect((await engine.advance('run')).kind).toBe('waiting')
  now = 5000
  expect(engine.due()).toHaveLength(1)
  expect((await engine.advance('run')).kind).toBe('ended')
})

it('drives through a wait of 30 days as soon as the clock jumps past it', async () => {
  const until = 30 * 24 * 3_600_000
  let now = 0
  const node = scripted('n', wait('limit', { until }), ok())
  const engine = createEngine({ now: () => now, pollMs: 5 })
  engine.start(only(node), {}, { id: 'run' })
  const driven = engine.drive('run')
  await expect.poll(() => engine.run('run').status).toBe('waiting')
  expect(node.calls).toHaveLength(1)
  now = until + 8 * 3_600_000
  expect((await driven).run.status).toBe('done')
})

it('does not spin on a node that keeps waiting for an instant in the past', async () => {
  const node = scripted('n', wait('limit', { until: 1 }))
  const engine = createEngine()
  expect((await runToRest(engine, only(node))).status).toBe('waiting')
  expect(node.calls).toHaveLength(2)
  expect(engine.due()).toHaveLength(1)
})

it('stops driving when it is closed', async () => {
  const engine = createEngine({ pollMs: 5 })
  engine.start(
    only(scripted('n', wait('limit', { until: Date.now() + 3_600_000 }))),
    {},
    { id: 'run' },
  )
  const driven = engine.drive('run')
  await expect.poll(() => engine.run('run').status).toBe('waiting')
  await engine.close()
  expect((await driven).kind).toBe('waiting')
})

it('resumes one of two waiting children by id, and repeats the side effect of neither', async () => {
  const spawned = []
  const machine = only(
    scripted('agent', async ({ runId, step, waited }) => {
      await step.do('spawn', () => void spawned.push(runId))
      return waited ? ok() : wait('person')
    }),
  )
  const engine = createEngine()
  engine.start(machine, {}, { id: 'parent' })
  for (const id of ['a', 'b']) engine.start(machine, {}, { id, parent: 'parent' })
  await Promise.all([engine.advance('a'), engine.advance('b')])
  engine.wake('b')
  await Promise.all([engine.advance('a'), engine.advance('b')])
  expect(engine.children('parent')).toMatchObject([
    { id: 'a', status: 'waiting' },
    { id: 'b', status: 'done' },
  ])
  expect(spawned).toEqual(['a', 'b'])
  expect(engine.runs({ parent: null })).toMatchObject([{ id: 'parent' }])
})
