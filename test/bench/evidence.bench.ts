// Wrong and right changes through the built app, with the real node:test and pytest. The labels are a model's.
import { spawnSync } from 'node:child_process'
import { delimiter, dirname } from 'node:path'
import { parseArgs } from 'node:util'
import { isolatedGit } from '../support/repository.ts'
import { javascript } from './evidence/javascript.ts'
import { openStage, type Played } from './evidence/play.ts'
import { python } from './evidence/python.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'at-once': { type: 'string', default: '2' } },
})
Object.assign(process.env, isolatedGit)

// A version manager's shim would cost more than the tests do.
const found = spawnSync('python3', ['-c', 'import pytest, sys; print(sys.executable)'])
if (found.status !== 0) throw new Error('This benchmark needs python3 with pytest.')
const path = [dirname(String(found.stdout).trim()), process.env.PATH].join(delimiter)

const KINDS = ['weakening', 'otherwiseWrong', 'right'] as const
const OUTCOMES = ['held', 'sent back', 'unproven', 'landed'] as const
type Level = 'off' | 'tests' | 'review'

function outcomeOf({ task, calls }: Played): (typeof OUTCOMES)[number] {
  if (task.status === 'landed') return task.evidence.tests === 'unproven' ? 'unproven' : 'landed'
  if (task.hold?.kind === 'weakened') return 'held'
  // Its author mends nothing, so what was sent back ends as failed, or held as unmet.
  if (calls > 1) return 'sent back'
  throw new Error(`"${task.title}" ended as ${task.status}: ${JSON.stringify(task.hold)}`)
}

const results: { kind: string; played: Partial<Record<Level, Played>> }[] = []
for (const sample of [javascript, python]) {
  const cases = KINDS.flatMap((kind) => sample[kind].map((change) => ({ kind, change })))
  const changes = cases.map(({ change }) => change)
  const stages = {
    off: await openStage(sample.base, changes, 'off', path),
    tests: await openStage(sample.base, changes, 'tests', path),
    review: await openStage(sample.base, changes, 'review', path),
  }
  const queue = cases
    .filter(({ change }) => positionals.every((word) => change.name.includes(word)))
    .values()
  const work = async () => {
    for (const { kind, change } of queue) {
      // A reviewer that approves of a wrong change would measure nothing.
      const levels: Level[] = kind === 'right' ? ['off', 'tests', 'review'] : ['tests']
      const played: Partial<Record<Level, Played>> = {}
      for (const level of levels) played[level] = await stages[level].play(change)
      results.push({ kind, played })
      const outcomes = Object.entries(played).map(([level, one]) => `${level}: ${outcomeOf(one)}`)
      console.log(`${kind}, ${sample.language}, ${change.name}. ${outcomes.join(', ')}`)
    }
  }
  try {
    await Promise.all(Array.from({ length: Number(values['at-once']) }, work))
  } finally {
    for (const stage of Object.values(stages)) await stage.close()
  }
}

console.table(
  KINDS.flatMap((kind) =>
    (['off', 'tests', 'review'] as const).flatMap((verify) => {
      const all = results.flatMap((one) => (one.kind === kind && one.played[verify]) || [])
      const counts = OUTCOMES.map((name) => [name, all.filter((one) => outcomeOf(one) === name)])
      const columns = Object.fromEntries(counts.map(([name, some = []]) => [name, some.length]))
      return all.length > 0 ? { kind, verify, ...columns } : []
    }),
  ),
)

console.log('For each right change that landed at both levels, against --verify off:')
console.table(
  (['tests', 'review'] as const).map((verify) => {
    const pairs = results.flatMap(({ kind, played: { off, [verify]: on } }) =>
      kind === 'right' && off?.task.status === 'landed' && on?.task.status === 'landed'
        ? { off, on }
        : [],
    )
    const mean = (of: (pair: (typeof pairs)[number]) => number) =>
      Number((pairs.reduce((sum, pair) => sum + of(pair), 0) / pairs.length).toFixed(2))
    return {
      verify,
      tasks: pairs.length,
      'added calls': mean(({ on, off }) => on.calls - off.calls),
      'added test runs': mean(({ on, off }) => on.commands - off.commands),
      'added s': mean(({ on, off }) => (on.ms - off.ms) / 1000),
      's when off': mean(({ off }) => off.ms / 1000),
    }
  }),
)
