import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { beforeAll, expect, it } from 'vitest'

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))
const lines = readFileSync(path('fixtures/contracts.ts'), 'utf8').split(/\r?\n/)
const cases = lines.flatMap((comment, index) => {
  const text = /^\/\/ error: (.+)/.exec(comment)?.[1]
  return text ? [{ text, code: lines[index + 1], at: `contracts.ts(${index + 2},` }] : []
})

let errors: string[]
beforeAll(() => {
  const { stdout } = spawnSync(
    process.execPath,
    [path('../../node_modules/typescript/bin/tsc'), '--pretty', 'false'],
    {
      cwd: path('fixtures'),
      encoding: 'utf8',
    },
  )
  errors = stdout.split(/\r?\n(?=\S)/).filter(Boolean)
})

it.each(cases)('refuses $code, saying $text', ({ at, text }) => {
  expect(errors.filter((error) => error.startsWith(at)).join('\n')).toContain(text)
})

it('compiles everything else', () => {
  expect(errors.filter((error) => !cases.some(({ at }) => error.startsWith(at)))).toEqual([])
})
