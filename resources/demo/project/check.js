// Runs every test in one process, which is much quicker than one process for each file.
import { readdirSync } from 'node:fs'

for (const file of readdirSync(new URL('test', import.meta.url)).sort()) {
  if (file.endsWith('.test.js')) await import(`./test/${file}`)
}
