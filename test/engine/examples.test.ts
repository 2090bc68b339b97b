import { existsSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { beforeAll, expect, it } from 'vitest'
import { temporaryFile } from './harness.ts'

const path = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url))
const node = async (args, cwd) => (await execa(process.execPath, args, { cwd, lines: true })).stdout

beforeAll(() => {
  if (!existsSync(path('dist/main/library'))) throw new Error('Run `npm run build` first.')
})

it('runs the pipeline example on the built package, and finds it done the second time', async () => {
  const folder = dirname(temporaryFile())
  const trail = 'draft → isFinished → finish → isFinished → DONE'
  expect(await node([path('examples/pipeline.ts')], folder)).toEqual([
    'Repairing: A TODO is left.',
    trail,
  ])
  expect(await node([path('examples/pipeline.ts')], folder)).toEqual([trail])
})

it('runs the conductor example on the built package', async () => {
  expect(await node([path('examples/conductor.ts')], path('examples'))).toEqual([
    'Version 2 scores 75',
    'Dispatching wave 0',
    'Dispatching wave 1',
    'Ended: done',
  ])
})

it('compiles both against the built declarations', async () => {
  expect(await node([path('node_modules/typescript/bin/tsc')], path('examples'))).toEqual([])
})

it.each(['pipeline', 'conductor'])('shows the %s example in the manual as it is', (name) => {
  const text = (file) => readFileSync(path(file), 'utf8').replaceAll('\r\n', '\n')
  expect(text('docs/library.md')).toContain(text(`examples/${name}.ts`))
})
