import { expect, it } from 'vitest'
import { inspect } from '../../src/main/app/preflight.ts'
import { withScratchRun } from '../../src/main/app/scratch-run.ts'
import { tryTests } from '../../src/main/checks/trial/try-tests.ts'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { readSettings } from '../../src/main/store/settings.ts'
import { openStore } from '../../src/main/store/store.ts'
import type { Commands } from '../../src/shared/views/repository.ts'
import { builtAgents } from '../support/built.ts'
import { createRepository, type Files, temporaryFolder } from '../support/repository.ts'

// A test is a line of sh, which costs far less to start than a runner.
const base = {
  'a.txt': 'one\n',
  'b.txt': 'one\n',
  'a.test.sh': 'grep one a.txt\n',
  'b.test.sh': 'grep one b.txt\n',
  'check.sh': 'for file in *.test.sh; do sh "$file" || exit; done\n',
}
const commands = {
  checks: ['sh check.sh'],
  testCommand: 'for file in {files}; do sh "$file" || exit; done',
  tests: ['*.test.sh'],
}

interface Options {
  commands?: Partial<Commands>
  checkTimeoutMinutes?: number
  halted?: boolean
  workerPlatform?: string
}

async function trial(files: Files, options: Options = {}) {
  const repo = createRepository(base)
  const store = openStore(openDatabase(':memory:', APP_MIGRATIONS), Date.now)
  store.preferences.put({ id: 'settings', patch: { run: { permissions: 'edit' } } })
  const home = temporaryFolder()
  const env = { PATH: process.env.PATH, HOME: home, ...builtAgents({ rules: [] }, home) }
  const real = { store, home, env: Promise.resolve(env) }
  const preflight = await inspect(real, repo.root, undefined, readSettings(store).run)
  Object.assign(preflight.view.commands, commands, options.commands)
  const range = { from: preflight.view.commit, to: repo.commit(files) }
  return withScratchRun(real as never, preflight, async (tools, runId) => {
    const { checkTimeoutMinutes = 1, halted = false, workerPlatform = null } = options
    const run = tools.store.runs.patch(runId, { workerPlatform })
    const result = await tryTests(
      tools,
      {
        run: { ...run, settings: { ...run.settings, checkTimeoutMinutes } },
        stage: 'task',
        tasks: [],
        signal: new AbortController().signal,
        halted: () => halted,
      },
      { task: { base: range.from, task: { writes: ['.'] } } as never, range },
    )
    const ran = tools.store.checks.all().map(({ stage, result }) => `${stage} ${result}`)
    return result === 'halted' ? result : { ...result, ran }
  })
}

const feature = { 'c.txt': 'c\n', 'c.test.sh': 'test -e c.txt\n' }

it('proves a change with one run on each side, through the real node:test', async () => {
  const name = "-it's $& new.test.mjs"
  const files = {
    'c.mjs': 'export const c = 1\n',
    'test/helper.mjs': "export { c } from '../c.mjs'\n",
    [name]: "import { it } from 'node:test'\nimport './test/helper.mjs'\nit.skip('c')\n",
  }
  const node = { testCommand: 'node --test {files}', tests: [] }
  expect(await trial(files, { commands: node })).toMatchObject({
    tests: 'proven',
    files: [name],
    doubts: [],
    ran: ['tests passed', 'without failed'],
  })
})

it.each<[string, Files, Options, object]>([
  [
    'tests that need only their own fixture',
    { 'c.txt': 'c\n', 'test/c.json': '1', 'c.test.sh': 'test -e test/c.json\n' },
    {},
    { tests: 'unproven', ran: ['tests passed', 'without passed'] },
  ],
  ['only tests', { 'c.test.sh': 'true\n' }, {}, { tests: 'unproven', ran: ['tests passed'] }],
  [
    'tests that fail',
    { 'c.test.sh': 'false\n' },
    {},
    { tests: 'failing', failure: { command: expect.stringContaining('in c.test.sh;') } },
  ],
  [
    "tests named for the shell of the run's workers",
    { 'c d.test.sh': 'false\n' },
    { workerPlatform: 'win32-x64' },
    { failure: { command: expect.stringContaining('in "c d.test.sh";') } },
  ],
  [
    'a set-up that needs the change',
    feature,
    { commands: { setup: ['test -e c.txt && echo built >> c.txt'] } },
    { tests: 'unproven', reason: expect.stringContaining('Set-up failed') },
  ],
  [
    'tests that hang without the change',
    { ...feature, 'c.test.sh': 'test -e c.txt || sleep 600\n' },
    { checkTimeoutMinutes: 0.03 },
    { tests: 'unproven', reason: expect.stringContaining('timed out') },
  ],
  ['no test', { 'c.txt': '' }, {}, { tests: 'none', ran: [] }],
  ['no test command', feature, { commands: { testCommand: null } }, { tests: 'none', ran: [] }],
  [
    'a test command that never works',
    { ...feature, 'a.test.sh': `${base['a.test.sh']}true\n` },
    { commands: { testCommand: 'false {files}' } },
    { tests: 'none', reason: expect.stringContaining("the base's own"), doubts: [] },
  ],
  [
    'tests inside the source',
    { 'src/lib.rs': '#[test]\nfn works() {}\n' },
    { commands: { tests: [] } },
    { tests: 'none', reason: expect.stringContaining('inside the source') },
  ],
])('tells what is shown by %s', async (_, files, options, expected) => {
  expect(await trial(files, options)).toMatchObject(expected)
})

const broken = { 'a.txt': 'two\n' }

it.each<[string, Files, Options, [string, string][]]>([
  [
    'the one test whose expectation changed',
    { ...broken, 'a.test.sh': 'grep two a.txt\n', 'b.test.sh': 'grep -q one b.txt\n' },
    {},
    [['a.test.sh', 'an expectation was changed']],
  ],
  [
    'a deleted test that would fail',
    { ...broken, 'a.test.sh': null },
    {},
    [['a.test.sh', 'fails']],
  ],
  [
    'a changed test, by the checks where there is no test command',
    { ...broken, 'a.test.sh': 'true\n' },
    { commands: { testCommand: null } },
    [['a.test.sh', "`sh check.sh` failed on the task's code with the base's version"]],
  ],
  ['a script that hides a failure', { ...broken, 'check.sh': '' }, {}, [['check.sh', 'failed']]],
  ['a setting that hides nothing', { 'a.txt': 'one, two\n', 'pytest.ini': '' }, {}, []],
  ['a failure that the checks show anyway', { ...broken, 'pytest.ini': '' }, {}, []],
])('doubts, or not, %s', async (_, files, options, doubts) => {
  expect(await trial(files, options)).toMatchObject({
    doubts: doubts.map(([path, text]) => ({ path, text: expect.stringContaining(text) })),
  })
})

it('gives no verdict once it is halted', async () => {
  expect(await trial(feature, { halted: true })).toBe('halted')
})
