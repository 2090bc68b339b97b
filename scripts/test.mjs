import { existsSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { binOf, readJson, root } from './lib/project.mjs'
import {
  installGh,
  installGitFilters,
  installSandbox,
  installTemporal,
  keepTemporaryFilesInMemory,
  playwright,
  testNode,
} from './lib/test-runtime.mjs'

// With no arguments both suites run. Arguments go to Playwright if they name a window test
// (`npm test -- test/e2e/desktop.spec.ts`), and otherwise to vitest.
const args = process.argv.slice(2)
const namesWindowTests = args.some((arg) => /\be2e\b|\.spec\b/.test(arg))

const suites = [
  {
    name: 'vitest',
    selected: !namesWindowTests,
    command: (/** @type {string} */ report) => {
      installGitFilters()
      installSandbox()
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

const results = join(root, 'test-results')

await exitWith(async () => {
  await ensureBuilt()
  mkdirSync(results, { recursive: true })
  await installGh()
  await installTemporal()
  keepTemporaryFilesInMemory()
  // Making a command may install what it needs, so they are made one at a time.
  const prepared = []
  for (const suite of suites.filter(({ selected }) => selected)) {
    const report = join(results, `${suite.name}.json`)
    rmSync(report, { force: true })
    prepared.push({ ...suite, report, command: await suite.command(report) })
  }

  // Each suite waits enough to leave cores idle, so they run side by side. The first has the
  // terminal, and the other's output follows it.
  const running = prepared.map((suite, index) => {
    const log = index === 0 ? null : join(results, `${suite.name}.log`)
    const output = log === null ? 'inherit' : openSync(log, 'w')
    const ended = run(suite.command, { cwd: root, stdio: ['inherit', output, output] })
    return { ...suite, log, ended }
  })

  const summary = []
  let exitCode = 0
  for (const { name, counts, report, log, ended } of running) {
    const code = await ended
    if (log !== null) process.stdout.write(readFileSync(log))
    const counted = existsSync(report) ? counts(report) : 'no report'
    summary.push(`${name}: ${counted}${code === 0 ? '' : ` (exit code ${code})`}`)
    exitCode ||= code
  }
  console.log(`\n${summary.join('\n')}`)
  return exitCode
})
