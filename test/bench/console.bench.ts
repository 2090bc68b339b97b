// Measures the real window. `npm run bench console start` runs one part.
import { availableParallelism, loadavg } from 'node:os'
import { Sandbox } from '../e2e/support/sandbox.ts'
import { editing } from './console/editing.ts'
import { longRun } from './console/long-run.ts'
import type { Result } from './console/result.ts'
import { start } from './console/start.ts'
import { streaming } from './console/streaming.ts'

const PARTS = { start, streaming, 'long-run': longRun, editing }

const [wanted] = process.argv.slice(2)
const parts = Object.entries(PARTS).filter(([name]) => !wanted || name === wanted)
if (parts.length === 0) throw new Error(`Choose from: ${Object.keys(PARTS).join(', ')}.`)

console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)} before the start`)
const results: Result[] = []
for (const [, measure] of parts) {
  const sandbox = new Sandbox()
  try {
    results.push(...(await measure(sandbox)))
  } finally {
    await sandbox.dispose()
  }
}
console.table(results)
