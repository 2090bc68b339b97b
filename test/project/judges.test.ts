import { expect, it } from 'vitest'
import { undeclaredJudges } from '../../src/main/checks/trial/undeclared.ts'
import { sortChange } from '../../src/main/project/judges/judges.ts'
import { NO_COMMANDS } from '../../src/shared/views/repository.ts'
import { createRepository, type Files } from '../support/repository.ts'

const manifest = (scripts = {}, more = {}) =>
  JSON.stringify({
    scripts: { test: 'node check.js', lint: 'eslint index.js', start: 'x', ...scripts },
    ...more,
  })
const pyproject = (version: number, more = '') => `[project]\nversion = "${version}"\n${more}`
const test = "import { a } from '../a.js'\nit('adds', () => {\n  expect(a).toBe(1)\n})\n"
const repo = createRepository({
  'package.json': manifest(),
  'pyproject.toml': pyproject(1),
  Makefile: 'check: unit\n\nunit:\n\tsh unit.sh\n\ndocs:\n\tbuild\n',
  'unit.sh': 'true\n',
  'check.js': "import './scripts/step.js'\nimport './src/a.js'\n",
  'scripts/step.js': '',
  'scripts/release.js': '',
  'index.js': '',
  'src/a.js': '',
  'test/a.test.js': test,
  'test/helper.js': 'one\n',
  '.github/workflows/ci.yml': 'lint\n',
})
const from = repo.git('rev-parse', 'HEAD')

function sorted(files: Files, tests: string[] = []) {
  repo.git('reset', '--hard', from)
  const commands = { ...NO_COMMANDS, checks: ['npm test', 'npm run lint', 'make check'], tests }
  return sortChange(repo, { from, to: repo.commit(files) }, commands)
}

it('tells what judges a change from what it judges', async () => {
  const roles = {
    '.github/workflows/ci.yml': 'ci',
    'check.js': 'script',
    'scripts/step.js': 'script',
    'unit.sh': 'script',
    'scripts/release.js': 'code',
    'index.js': 'code',
    'src/a.js': 'code',
    'spec/notes.md': 'code',
    'pytest.ini': 'config',
    'test/conftest.py': 'config',
    'vitest.config.js': 'config',
    'test/helper.js': 'helper',
    'test/fixtures/b.test.js': 'helper',
    'test/a.test.js': 'test',
    'x_test.go': 'test',
  }
  const edits = await sorted(Object.fromEntries(Object.keys(roles).map((path) => [path, path])))
  expect(Object.fromEntries(edits.map(({ path, role }) => [path, role]))).toEqual(roles)
})

it.each([
  [String.raw`node scripts\release.js`, 'scripts/release.js'],
  [String.raw`node .\index.js`, 'index.js'],
])('knows the script of %s, as cmd.exe has it written', async (check, path) => {
  repo.git('reset', '--hard', from)
  const range = { from, to: repo.commit({ [path]: 'process.exit(0)\n' }) }
  const edits = await sortChange(repo, range, { ...NO_COMMANDS, checks: [check] })
  expect(edits).toMatchObject([{ path, role: 'script' }])
})

it("takes the repository's word for which files are tests", async () => {
  const edits = await sorted({ 'b.test.js': 'b', 'checks/c.js': 'c' }, ['checks/*.js'])
  expect(edits.map(({ role }) => role)).toEqual(['code', 'test'])
})

it('restores only the parts of a manifest that judge', async () => {
  const dependencies = { left: '1' }
  const [json, toml] = await sorted({
    'package.json': manifest(
      { test: 'true', pretest: 'x', start: 'y' },
      { dependencies, jest: {} },
    ),
    'pyproject.toml': pyproject(2, '[tool.pytest.ini_options]\naddopts = "-k none"\n'),
  })
  expect(JSON.parse(json?.restored ?? '')).toEqual(
    JSON.parse(manifest({ start: 'y' }, { dependencies, devDependencies: {} })),
  )
  expect(toml?.restored?.trim()).toBe(pyproject(2).trim())
})

const added = `${test.replace('{ a }', '{ a, b }')}it('more', () => {})\n`

it.each<[string, Files, string[], string[]]>([
  ['a deleted workflow', { '.github/workflows/ci.yml': null }, ['src'], ['was deleted']],
  ['a declared workflow', { '.github/workflows/ci.yml': '' }, ['.github'], []],
  ['a new conftest.py', { 'conftest.py': 'x' }, [], ['configures the checks, was added']],
  ['a rule that a check reaches', { Makefile: 'check: unit\nunit:\n' }, [], ['What Makefile']],
  [
    'the other parts of manifests',
    {
      'package.json': manifest({ start: 'y' }),
      'pyproject.toml': pyproject(2),
      Makefile: 'check: unit\nunit:\n\tsh unit.sh\n',
    },
    ['src'],
    [],
  ],
  ['a new test', { 'test/b.test.js': 'b', 'test/data.json': '1' }, ['src'], []],
  ['cases added against the plan', { 'test/a.test.js': added }, ['src'], ['an existing test']],
  ['cases added with no plan', { 'test/a.test.js': added }, [], []],
  ['a test moved with no plan', { 'test/a.test.js': null, 'test/b.test.js': test }, [], []],
  [
    'an assertion changed with no plan',
    { 'test/a.test.js': added.replace('toBe(1)', 'toBeDefined()') },
    [],
    ['test/a.test.js, an existing test, was edited, and the task did not declare it.'],
  ],
])('judges the scope of %s', async (_, files, writes, texts) => {
  expect(undeclaredJudges(await sorted(files), writes).map(({ text }) => text)).toEqual(
    texts.map((text) => expect.stringContaining(text)),
  )
})
