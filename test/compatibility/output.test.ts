import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { FIXTURES, unpackFixture } from './fixtures.ts'
import { print, type Printed, PRINTED_FILE } from './printed.ts'

/** An export's lines by type. That of the system is about whoever prints it, so only its names count. */
function parseExport(text: string) {
  const lines = text.trimEnd().split('\n')
  const { system = [], ...rest } = Object.groupBy(
    lines.map((line) => JSON.parse(line)),
    ({ type }) => type,
  )
  const kinds = ({ platform, arch, node }) => [typeof platform, typeof arch, typeof node]
  // Comparing a run with git, as showing it does, raises its revision.
  const summary = rest.summary?.map((line) => ({ ...line, revision: typeof line.revision }))
  return { ...rest, summary, system: system.map(kinds) }
}

/** Wrong results of a release, as they are printed now. */
function corrected(args: string[], text: string) {
  // Nobody had looked at the branch.
  const honest = text.replace(/ What has landed is safe on [^"]+\./g, '')
  // No step of an attempt that was ended is waiting.
  const wasEnded = args[0] === 'status' && ['cancelled', 'skipped'].includes(args[2] ?? '')
  return wasEnded ? honest.replace('"tone": "waiting"', '"tone": "stopped"') : honest
}

it.each(FIXTURES)('prints all that %s printed, with the same values', async (fixture) => {
  const root = unpackFixture(fixture)
  const { at, outputs }: Printed = JSON.parse(readFileSync(join(root, PRINTED_FILE), 'utf8'))
  expect(new Set(outputs.map(({ args }) => args[0]))).toEqual(
    new Set(['list', 'export', 'status', 'log']),
  )
  for (const { args, text } of outputs) {
    const parse = args[0] === 'export' ? parseExport : JSON.parse
    const today = await print(join(root, 'home'), at, args)
    expect
      .soft(parse(today), `downbeat ${args.join(' ')}`)
      .toMatchObject(parse(corrected(args, text)))
  }
})
