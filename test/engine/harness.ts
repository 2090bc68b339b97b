import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { type Engine, defineNode, ok, openDatabase } from '../../src/main/library/engine.ts'

export function temporaryFile(name = 'runs.db') {
  const folder = mkdtempSync(join(tmpdir(), 'downbeat-engine-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return join(folder, name)
}

export function open(file = ':memory:') {
  const database = openDatabase(file)
  onTestFinished(() => void database.close())
  return database
}

/** A node that gives its outcomes in turn, repeats the last, and remembers how it was called. */
export function scripted(name, ...outcomes) {
  const calls = []
  const node = defineNode({
    name,
    run(_context, options) {
      const outcome = outcomes[Math.min(calls.length, outcomes.length - 1)] ?? ok()
      calls.push(options)
      return typeof outcome === 'function' ? outcome(options) : outcome
    },
  })
  return Object.assign(node, { calls })
}

export async function runToRest(engine: Engine, machine, seed = {}, id = 'run') {
  engine.start(machine, seed, { id })
  return (await engine.advance(id)).run
}

export const statesEntered = (engine: Engine, id = 'run') =>
  engine
    .audit(id)
    .filter(({ outcome }) => !['wait', 'signal', 'end', 'upgrade'].includes(outcome))
    .map(({ to }) => to)

export const never = () => new Promise<never>(() => {})
