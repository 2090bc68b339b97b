import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { Engine } from '../../src/main/engine/engine.ts'
import {
  compilePipeline,
  createEngine,
  definePipeline,
  ok,
  wait,
} from '../../src/main/library/engine.ts'
import { createEngineStore } from '../../src/main/store/engine-store.ts'
import { open, runToRest, scripted, temporaryFile } from './harness.ts'

const only = (node) => compilePipeline(definePipeline('p').then(node).build())

it('lets one of two engines execute a node, and joins a second call in the same engine', async () => {
  const database = open()
  const gate = Promise.withResolvers()
  const node = scripted('n', () => gate.promise)
  const [a, b] = [0, 1].map(() => createEngine({ database, machines: [only(node)] }))
  a.start(only(node), {}, { id: 'run' })
  const advances = [a.advance('run'), a.advance('run')]
  expect(await b.advance('run')).toMatchObject({ kind: 'busy', holder: { pid: process.pid } })
  gate.resolve(ok())
  expect(await Promise.all(advances)).toMatchObject([{ kind: 'ended' }, { kind: 'ended' }])
  expect(node.calls).toHaveLength(1)
})

it('covers the children, across advances, until it is released', async () => {
  const database = open()
  const machine = only(scripted('n', wait('person')))
  const [a, b] = [0, 1].map(() => createEngine({ database, machines: [machine] }))
  a.start(machine, {}, { id: 'run' })
  a.start(machine, {}, { id: 'task', parent: 'run' })
  expect(a.acquire('run')).toEqual({ acquired: true })
  await a.advance('run')
  expect((await b.advance('task')).kind).toBe('busy')
  b.release('run')
  expect([a.holds('task'), b.holds('task'), b.acquire('task').acquired]).toEqual([
    true,
    false,
    false,
  ])
  a.release('run')
  expect((await b.advance('task')).kind).toBe('waiting')
  expect(a.holder('run')).toBeUndefined()
})

it.each([
  ['outcome', () => ok()],
  ['step', ({ step }) => step.do('late', () => ok())],
])('refuses the %s of a holder that was taken for dead', async (_what, finish) => {
  const store = createEngineStore(open())
  const processes = { self: () => ({ pid: 1, start: 'a' }), isAlive: () => false }
  const [a, b] = [0, 1].map(() => new Engine({ store, processes }))
  const node = scripted('n', (options) => (b.acquire('run'), finish(options)))
  a.start(only(node), {}, { id: 'run' })
  expect(await a.advance('run')).toMatchObject({ kind: 'interrupted', run: { state: 'n', seq: 1 } })
  expect(store.step('run', 'late')).toBeUndefined()
  expect(b.holds('run')).toBe(true)
})

it('is taken at once from a process that was killed, whose recorded step is kept', async () => {
  const file = temporaryFile()
  const script = fileURLToPath(new URL('fixtures/hold-a-run.ts', import.meta.url))
  const child = spawn(process.execPath, [script, file], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')

  let paid
  const machine = only(
    scripted('n', async ({ step }) => ((paid = await step.do('paid', () => 'twice')), ok())),
  )
  const engine = createEngine({ database: open(file), machines: [machine] })
  expect(await engine.advance('run')).toMatchObject({ kind: 'busy', holder: { pid: child.pid } })
  child.kill('SIGKILL')
  await once(child, 'exit')
  expect((await runToRest(engine, machine)).status).toBe('done')
  expect(paid).toBe('once')
})
