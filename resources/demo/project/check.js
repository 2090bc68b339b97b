// Runs the tests that are named, or all, in one process, which is much quicker than one for each file.
import { readdirSync } from 'node:fs'

const named = process.argv.slice(2)
const all = readdirSync(new URL('test', import.meta.url)).map((file) => `test/${file}`)

for (const file of named.length > 0 ? named : all.sort()) {
  if (file.endsWith('.test.js')) await import(`./${file}`)
}
