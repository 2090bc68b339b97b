import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { binOf, readJson, root } from './lib/project.mjs'
import { playwright, testNode } from './lib/test-runtime.mjs'

// With no arguments both suites run. Arguments go to Playwright if they name a window test
// (`npm test -- test/e2e/desktop.spec.ts`), and otherwise to vitest.
const args = process.argv.slice(2)
const namesWindowTests = args.some((arg) => /\be2e\b|\.spec\b/.test(arg))

const suites = [
  {
    name: 'vitest',
    selected: !namesWindowTests,
    command: (/** @type {string} */ report) => {
      const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`]
      return testNode([binOf('vitest'), 'run', ...reporters, ...args])
    },
    counts: (/** @type {string} */ report) => {
      const { numPassedTests, numFailedTests, numPendingTests } = readJson(report)
      return `${numPassedTests} passed, ${numFailedTests} failed, ${numPendingTests} skipped`
    },
  },
  {
    name: 'playwright',
    selected: namesWindowTests || args.length === 0,
    command: () => playwright(['--project=e2e', ...args]),
    counts: (/** @type {string} */ report) => {
      const { expected, unexpected, skipped } = readJson(report).stats
      return `${expected} passed, ${unexpected} failed, ${skipped} skipped`
    },
  },
]

await exitWith(async () => {
  await ensureBuilt()
  const summary = []
  let exitCode = 0
  for (const suite of suites.filter(({ selected }) => selected)) {
    const report = join(root, 'test-results', `${suite.name}.json`)
    rmSync(report, { force: true })
    const code = await run(await suite.command(report), { cwd: root })
    if (code > 128) return code
    const counts = existsSync(report) ? suite.counts(report) : 'no report'
    summary.push(`${suite.name}: ${counts}${code === 0 ? '' : ` (exit code ${code})`}`)
    exitCode ||= code
  }
  console.log(`\n${summary.join('\n')}`)
  return exitCode
})
