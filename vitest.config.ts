import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { dirname, posix } from 'node:path'
import { defineConfig } from 'vitest/config'

const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((file) => `test/${file.replaceAll('\\', '/')}`)
  .filter((file) => file.endsWith('.test.ts') && !file.includes('/node_modules/'))

/** A test that starts the app, an agent or a keeper imports one of these, or its helpers do. */
const SLOW =
  /\/(support\/built|app\/(open-app|demo)|scripted\/environment|process\/(supervisor|keeper-pool))\.ts$/

function isSlow(file: string, seen = new Set<string>()): boolean {
  if (SLOW.test(file)) return true
  if (!file.startsWith('test/') || seen.has(file)) return false
  seen.add(file)
  const imports = readFileSync(file, 'utf8').matchAll(/^(?!import type).*from '(\..+\.ts)'$/gm)
  return [...imports].some(([, path = '']) => isSlow(posix.join(dirname(file), path), seen))
}

/** Files share a process, so that the app is loaded once. A mocked module would reach the others. */
const mocksModules = (file: string): boolean => readFileSync(file, 'utf8').includes('vi.mock(')

const projectOf = (file: string): string =>
  mocksModules(file) ? 'isolated' : isSlow(file) ? 'slow' : 'quick'

export default defineConfig({
  test: {
    projects: ['slow', 'isolated', 'quick'].map((name) => ({
      extends: true,
      test: {
        name,
        include: files.filter((file) => projectOf(file) === name),
        isolate: name === 'isolated',
      },
    })),
    setupFiles: ['test/support/setup.ts'],
    fsModuleCache: true,
    // Starting a process forks the worker, which then pays for every page that it writes to again.
    execArgv: ['--max-semi-space-size=2'],
    // Most tests wait on child processes, so the default of one core to spare would leave it idle.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
  },
})
