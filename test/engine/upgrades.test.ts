import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import {
  compilePipeline,
  createEngine,
  defineMachine,
  defineNode,
  definePipeline,
  needsHuman,
  ok,
  repair,
  StructureChangedError,
  wait,
} from '../../src/main/library/engine.ts'
import { never, open, runToRest, scripted, statesEntered } from './harness.ts'

const chain = (nodes, upgrades?) =>
  compilePipeline(
    nodes.reduce((builder, node) => builder.then(node), definePipeline('p')).build(),
    { upgrades },
  )
const gated = (checks, fix, upgrades?) =>
  compilePipeline(
    definePipeline('p')
      .gate(...checks)
      .repair(fix, { budget: 2 })
      .build(),
    { upgrades },
  )
const fails = (summary) => repair({ summary })
const asks = (name) =>
  defineNode({
    name,
    signals: { answer: z.string() },
    provides: z.object({ said: z.string() }),
    run: (_, { received }) => (received ? ok({ said: received.payload }) : wait('answer')),
  })

/** Runs `before` until it rests, and opens its database with the machine that `after` makes. */
async function suspend(before, after) {
  const database = open()
  const run = await runToRest(createEngine({ database }), before)
  const machine = after(run.hash)
  return { run, database, engine: createEngine({ database, machines: [machine] }) }
}

describe('a pipeline that gains a step and a check', () => {
  const cases = [
    ['write', 1, 'write polish lint review test fix lint review test DONE'],
    ['lint', 1, 'write lint review test fix lint review test DONE'],
    ['test', 1, 'write lint test fix lint review test DONE'],
    ['fix', 1, 'write lint test fix lint review test DONE'],
    ['test', 2, 'write lint test fix lint test DONE'],
  ].flatMap((one) => ['crashed', 'waiting'].map((how) => [how, ...one]))

  it.each(cases)('takes up a run %s in %s, visit %i', async (how, where, nth, path) => {
    const paid = []
    const keys = []
    const suspended = Promise.withResolvers<void>()
    let isOld = true
    const times = (name) => paid.filter((one) => one === name).length
    const node = (name) =>
      scripted(name, async ({ key, step }) => {
        await step.do('pay', () => paid.push(name))
        if (name === where && times(name) === nth) {
          keys.push(key)
          suspended.resolve()
          if (isOld) return how === 'crashed' ? never() : wait('slot')
        }
        return name === 'test' && times(name) === 1 ? fails('red') : ok()
      })
    const database = open()
    const old = createEngine({ database })
    const before = compilePipeline(
      definePipeline('p')
        .then(node('write'))
        .gate(node('lint'), node('test'))
        .repair(node('fix'), { budget: 1 })
        .build(),
    )
    const resting = runToRest(old, before)
    await (how === 'crashed' ? suspended.promise : resting)
    await old.close()
    isOld = false

    const after = compilePipeline(
      definePipeline('p')
        .then(node('write'))
        .then(node('polish'))
        .gate(node('lint'), node('review'), node('test'))
        .repair(node('fix'), { budget: 1 })
        .build(),
      { upgrades: { [before.table.hash]: {} } },
    )
    const engine = createEngine({ database, machines: [after] })
    engine.wake('run')
    expect((await engine.advance('run')).run).toMatchObject({
      status: 'done',
      hash: after.table.hash,
    })
    expect(statesEntered(engine).join(' ')).toBe(path)
    expect([...paid, 'DONE'].join(' ')).toBe(path)
    expect(keys).toEqual([keys[0], keys[0]])
    expect(engine.audit('run').filter(({ outcome }) => outcome === 'upgrade')).toMatchObject([
      { from: where, to: where, label: before.table.hash },
    ])
    expect(engine.table('run')).toEqual(after.table)
    expect(engine.path('run').visits[where]).toBe(times(where))
  })
})

describe('an upgrade', () => {
  it('keeps what a gate has spent, and why', async () => {
    const fix = scripted('fix', ok(), wait('slot'), ok())
    const check = scripted('test', fails('one'), fails('two'), fails('three'))
    const { engine } = await suspend(gated([check], fix), (hash) =>
      gated([scripted('review'), check], fix, { [hash]: {} }),
    )
    engine.wake('run')
    expect((await engine.advance('run')).run).toMatchObject({
      status: 'needs-human',
      detail: 'three',
      ledger: { repairs: 2, lastFailure: { summary: 'two' }, priorAttemptSummaries: ['one'] },
    })
    expect(fix.calls).toHaveLength(3)
  })

  it('continues a gate that gave up at its new first check', async () => {
    const check = scripted('test', needsHuman('stuck'), ok())
    const { engine } = await suspend(gated([check], scripted('fix')), (hash) =>
      gated([scripted('review'), check], scripted('fix'), { [hash]: {} }),
    )
    expect(engine.continueRun('run').ok).toBe(true)
    await engine.advance('run')
    expect(statesEntered(engine)).toEqual(['test', 'NEEDS_HUMAN', 'review', 'test', 'DONE'])
  })

  it('continues a step that gave up under its new name', async () => {
    const { engine } = await suspend(chain([scripted('a', needsHuman('stuck'))]), (hash) =>
      chain([scripted('first'), scripted('b')], { [hash]: { a: 'b' } }),
    )
    expect(engine.continueRun('run')).toMatchObject({ run: { state: 'b' } })
  })

  it('takes the answer to an old wait in a renamed state, and writes nothing for a bad one', async () => {
    const { engine, run } = await suspend(chain([asks('ask')]), (hash) =>
      chain([asks('enquire'), scripted('thank')], { [hash]: { ask: 'enquire' } }),
    )
    expect(engine.signal('run', run.wait.id, 7)).toMatchObject({ reason: 'invalid' })
    expect(engine.run('run')).toEqual(run)

    expect(engine.signal('run', run.wait.id, 'yes').ok).toBe(true)
    await engine.advance('run')
    expect(engine.context('run')).toEqual({ said: 'yes' })
    expect(engine.audit('run').map(({ seq, outcome, to }) => `${seq} ${outcome} ${to}`)).toEqual([
      '1 start ask',
      '2 wait ask',
      '3 upgrade enquire',
      '4 signal enquire',
      '5 ok thank',
      '6 ok DONE',
    ])
  })

  it('lets an ended run of a machine in by an entry that is new', async () => {
    const define = (work, more = {}) =>
      defineMachine({
        name: 'm',
        start: work,
        onError: 'broken',
        init: () => ({}),
        states: {
          [work]: { execute: () => ok() },
          over: { end: 'done' },
          broken: { end: 'failed' },
        },
        edges: [{ from: work, to: 'over', on: 'ok' }],
        ...more,
      })
    const { engine } = await suspend(define('a'), (hash) =>
      define('b', { entries: { again: { to: 'b' } }, upgrades: { [hash]: {} } }),
    )
    expect(engine.reenter('run', 'again').ok).toBe(true)
    await engine.advance('run')
    expect(statesEntered(engine)).toEqual(['a', 'over', 'b', 'over'])
  })

  it('is recorded whole or not at all', async () => {
    const { engine, run, database } = await suspend(chain([asks('ask')]), (hash) =>
      chain([asks('ask'), scripted('b')], { [hash]: {} }),
    )
    database.exec(`CREATE TRIGGER refuse BEFORE INSERT ON engine_transitions
      WHEN NEW.outcome = 'upgrade' BEGIN SELECT RAISE(ABORT, 'no audit'); END`)
    engine.wake('run')
    await expect(engine.advance('run')).rejects.toThrow('no audit')
    expect(engine.run('run')).toEqual({ ...run, woken: true })
  })

  it.each([
    ['a hash that is not listed', () => ({ '0123456789abcdef': {} }), '"b" was added'],
    ['a state that is gone', (hash) => ({ [hash]: {} }), '("ask" was removed)'],
    ['work mapped to an end', (hash) => ({ [hash]: { ask: 'DONE' } }), 'another kind of state'],
  ])('is refused for %s', async (_, upgrades, reason) => {
    const { engine, run } = await suspend(chain([asks('ask')]), (hash) =>
      chain([asks('b')], upgrades(hash)),
    )
    expect(() => engine.signal('run', run.wait.id, 'yes')).toThrow(StructureChangedError)
    engine.wake('run')
    await expect(engine.advance('run')).rejects.toThrow(reason)
    await expect(engine.advance('run')).rejects.toThrow(`"${run.hash}" in \`upgrades\``)
    expect(engine.run('run')).toEqual({ ...run, woken: true })
  })

  it('may not lead to a state that does not exist', () => {
    expect(() => chain([scripted('a')], { old: { b: 'c' } })).toThrow('has no state "c"')
  })
})
