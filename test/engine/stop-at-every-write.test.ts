import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { Engine } from '../../src/main/engine/engine.ts'
import {
  compilePipeline,
  defineNode,
  definePipeline,
  fatal,
  needsHuman,
  ok,
  openDatabase,
  repair,
  retry,
  stop,
  wait,
} from '../../src/main/library/engine.ts'
import { createEngineStore } from '../../src/main/store/engine-store.ts'

const move = fc.constantFrom('ok', 'ok', 'ok', 'retry', 'signal', 'timer', 'needsHuman', 'fatal')
const script = (moves) =>
  fc.record({ moves: fc.array(moves, { minLength: 1, maxLength: 3 }), steps: fc.nat(2) })
const checkMove = fc.oneof(move, fc.constantFrom('repair', 'repair', 'freeRepair', 'stop'))
const stages = fc.array(
  fc.oneof(
    fc.record({ step: script(move), retries: fc.nat(2) }),
    fc.record({
      checks: fc.array(script(checkMove), { minLength: 1, maxLength: 2 }),
      fix: script(move),
      budget: fc.nat(2),
      free: fc.nat(1),
    }),
  ),
  { minLength: 1, maxLength: 3 },
)

/** What a node does follows from its key alone, as it must for two runs to be comparable. */
function nodeOf(name, { moves, steps }, provides, onWork) {
  return defineNode({
    name,
    requires: z.object({ trail: z.string() }),
    provides: z.object(provides ? { trail: z.string() } : {}),
    signals: { person: z.string() },
    async run({ trail }, { key, step, attempt, hint, answer, waited, received }) {
      const visit = Number(key.split('.').at(-1))
      onWork(`visit ${visit}`)
      const results = []
      for (let n = 0; n < steps; n++) {
        results.push(await step.do(`s${n}`, () => (onWork(`step ${visit} s${n}`), `${key}/${n}`)))
      }
      const move = moves[visit % moves.length]
      if (move === 'signal' && !received) return wait('person')
      if (move === 'timer' && !waited) return wait('limit', { until: 0 })
      const seen = JSON.stringify([name, attempt, hint, answer, received?.payload, results])
      const declined = { retry, needsHuman, fatal, stop }[move]
      if (declined) return declined(`${move} ${visit}`)
      if (/repair/i.test(move)) return repair({ summary: seen }, { free: move === 'freeRepair' })
      return ok({ trail: trail + seen })
    },
  })
}

function machineOf(stages, onWork) {
  const builder = stages.reduce(
    (builder, { step, retries, checks, fix, ...budget }, at) =>
      step
        ? builder.then(nodeOf(`step${at}`, step, true, onWork), { retries })
        : builder
            .gate(...checks.map((check, n) => nodeOf(`check${at}${n}`, check, false, onWork)))
            .repair(nodeOf(`fix${at}`, fix, false, onWork), budget),
    definePipeline('random'),
  )
  return compilePipeline(builder.build(), { terminalExecutors: { DONE: () => {} } })
}

class Stopped extends Error {}

/** A process that dies in its nth write, just before or just after the commit, and writes no more. */
function mortal(store, life) {
  let writes = 0
  const transaction = (work) => {
    if (++writes > life.writes) throw new Stopped()
    const isLast = writes === life.writes
    const result = store.transaction(() => {
      const result = work()
      if (isLast && !life.commits) throw new Stopped()
      return result
    })
    if (isLast) throw new Stopped()
    return result
  }
  return { ...store, transaction }
}

/** Plays the person too: answers every question, and continues a stuck run twice. */
async function finish(engine, machine) {
  engine.start(machine, { trail: '' }, { id: 'run' })
  for (;;) {
    const { run } = await engine.advance('run')
    const continued = engine.audit('run').filter(({ outcome }) => outcome === 'continue').length
    if (run.wait) engine.signal('run', run.wait.id, `answer to ${run.wait.id}`)
    else if (run.resumeAt && continued < 2) engine.continueRun('run', `go on ${continued}`)
    else return
  }
}

async function play(database, stages, lives) {
  database.exec('DELETE FROM engine_runs')
  const store = createEngineStore(database)
  const repeated = []
  const machine = machineOf(stages, (work) => {
    const [kind, visit, name] = work.split(' ')
    const recorded =
      store.run('run').visit !== Number(visit) || (kind === 'step' && store.step('run', name))
    if (recorded) repeated.push(work)
    done.push(work)
  })
  const done = []
  let stops = 0
  for (const life of [...lives, { writes: Infinity }]) {
    const processes = { self: () => ({ pid: 1, start: '' }), isAlive: () => false }
    const engine = new Engine({ store: mortal(store, life), processes, now: () => 0 })
    try {
      await finish(engine, machine)
      const result = {
        run: engine.run('run'),
        context: engine.context('run'),
        audit: engine.audit('run'),
      }
      return { result, repeated, done, stops }
    } catch (error) {
      if (!(error instanceof Stopped)) throw error
      stops++
    }
  }
}

it('reaches the uninterrupted result wherever it is stopped, once or twice, and repeats nothing recorded', async () => {
  const database = openDatabase(':memory:')
  const stopsSeen = [0, 0, 0]
  const steps = ({ done }) => done.filter((work) => work.startsWith('step'))
  await fc.assert(
    fc.asyncProperty(stages, fc.integer({ min: 2, max: 6 }), async (stages, secondLife) => {
      const calm = await play(database, stages, [])
      for (let writes = 1, stopped = true; stopped; writes++) {
        for (const commits of [false, true]) {
          const first = { writes, commits }
          for (const lives of [
            [first],
            [first, { writes: secondLife, commits: writes % 2 === 0 }],
          ]) {
            const played = await play(database, stages, lives)
            expect(played.result).toEqual(calm.result)
            expect(played.repeated).toEqual([])
            // A stop costs at most the one piece of work whose record it prevented.
            const lost = lives.slice(0, played.stops).filter((life) => !life.commits).length
            expect(steps(played).length - steps(calm).length).toBeLessThanOrEqual(lost)
            expect(
              played.done.length - steps(played).length - (calm.done.length - steps(calm).length),
            ).toBeLessThanOrEqual(played.stops)
            stopsSeen[played.stops]++
            stopped = played.stops > 0
          }
        }
      }
    }),
    { seed: 20_261, numRuns: 40 },
  )
  database.close()
  expect(Math.min(stopsSeen[1], stopsSeen[2])).toBeGreaterThan(500)
})
