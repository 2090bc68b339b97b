import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { z } from 'zod'
import {
  compilePipeline,
  createEngine,
  defineNode,
  definePipeline,
  ok,
  openDatabase,
} from '../../src/main/library/engine.ts'

const { values } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, dir: { type: 'string', default: tmpdir() } },
})
const rounds = Number(values.rounds)

const peersFolder = new URL('engine-peers/', import.meta.url)
await execa(
  'npm',
  [
    'install',
    '--no-package-lock',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ],
  {
    cwd: fileURLToPath(peersFolder),
    env: { ELECTRON_RUN_AS_NODE: undefined },
  },
)
const { langGraph, llmAgentFactory } = await import(new URL('peers.mjs', peersFolder).href)

function engine({ folder, transitions, seed, next }) {
  const shape = z.object({ note: z.string() })
  const node = defineNode({
    name: 'n',
    requires: shape,
    provides: shape,
    run: ({ note }) => ok({ note: next(note) }),
  })
  let builder = definePipeline('bench')
  for (let n = 0; n < transitions; n++) builder = builder.then(node)
  const database = openDatabase(join(folder, 'runs.db'))
  const engine = createEngine({ database })
  engine.start(compilePipeline(builder.build()), seed, { id: 'run' })
  return { run: () => engine.advance('run'), close: () => database.close() }
}

function floor({ folder, transitions, seed, next }) {
  const database = openDatabase(join(folder, 'runs.db'), ['CREATE TABLE notes (note TEXT)'])
  const insert = database.prepare('INSERT INTO notes VALUES (?)')
  const run = () => {
    for (let n = 0, { note } = seed; n < transitions; n++) insert.run((note = next(note)))
  }
  return { run, close: () => database.close() }
}

async function measure(subject, transitions: number, kilobytes: number) {
  const folder = mkdtempSync(join(values.dir, 'downbeat-bench-'))
  try {
    let steps = 0
    const next = (note: string) => (steps++, String(Number(note) + 1).padStart(100, '0'))
    const seed = { note: '0'.repeat(100), rest: 'x'.repeat(kilobytes * 1000 - 100) }
    const { run, close } = subject({ folder, transitions, seed, next })
    // llm-agent-factory logs each step, which would bury the table and be timed too.
    const { log } = console
    console.log = () => {}
    const start = performance.now()
    await run()
    const ms = performance.now() - start
    console.log = log
    close?.()
    if (steps !== transitions)
      throw new Error(`${subject.name} made ${steps} of ${transitions} steps.`)
    const sizes = readdirSync(folder, { recursive: true }).map(
      (name) => statSync(join(folder, name)).size,
    )
    return { rate: (transitions / ms) * 1000, bytes: sizes.reduce((sum, size) => sum + size, 0) }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const subjects = { engine, floor, llmAgentFactory, langGraph }
for (const subject of Object.values(subjects)) await measure(subject, 200, 2)

const cases = []
for (const kilobytes of [2, 100]) {
  for (const transitions of [200, 2000]) {
    const samples = Object.fromEntries(Object.keys(subjects).map((name) => [name, []]))
    // Taking turns spreads a slow spell of the disk over all four.
    for (let round = 0; round < rounds; round++) {
      for (const [name, subject] of Object.entries(subjects)) {
        samples[name].push(await measure(subject, transitions, kilobytes))
      }
    }
    const medians = Object.entries(samples).map(([name, all]) => [
      name,
      all.sort((a, b) => a.rate - b.rate)[rounds >> 1],
    ])
    cases.push({ kilobytes, transitions, ...Object.fromEntries(medians) })
  }
}

const nameOf = ({ transitions, kilobytes }) => `${transitions} × ${kilobytes} KB`
const table = (row) =>
  console.table(Object.fromEntries(cases.map((one) => [nameOf(one), row(one)])))
const each = (one, value) =>
  Object.fromEntries(Object.keys(subjects).map((name) => [name, Math.round(value(one[name]))]))
const ratio = (a: number, b: number) => Number((a / b).toFixed(2))

console.log(
  `Transitions a second, median of ${rounds}. Each changes one key of 100 bytes, beside one large key.`,
)
console.log(
  'The engine and the floor (one bare commit) sync every step to disk; neither peer does.',
)
table((one) => ({
  ...each(one, ({ rate }) => rate),
  '÷ llmAgentFactory': ratio(one.engine.rate, one.llmAgentFactory.rate),
  '÷ langGraph': ratio(one.engine.rate, one.langGraph.rate),
}))
console.log('KB on disk, once closed')
table((one) => each(one, ({ bytes }) => bytes / 1000))

const target = (
  measure: string,
  share: number,
  target: string,
  met: (share: number) => boolean,
) => ({
  measure,
  result: `${(share * 100).toFixed(1)}%`,
  target,
  met: met(share),
})
console.table([
  ...cases.map((one) =>
    target(
      `rate ÷ the floor's, ${nameOf(one)}`,
      one.engine.rate / one.floor.rate,
      '≥ 60%',
      (share) => share >= 0.6,
    ),
  ),
  ...cases
    .slice(2)
    .map((one) =>
      target(
        `disk ÷ LangGraph's, ${nameOf(one)}`,
        one.engine.bytes / one.langGraph.bytes,
        '< 2%',
        (share) => share < 0.02,
      ),
    ),
  ...[cases.slice(0, 2), cases.slice(2)].map(([short, long]) =>
    target(
      `cost at 2000 ÷ at 200, ${short.kilobytes} KB`,
      short.engine.rate / long.engine.rate,
      'the same (≤ 110%)',
      (share) => share <= 1.1,
    ),
  ),
])
