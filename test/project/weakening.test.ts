import { expect, it } from 'vitest'
import { findWeakening } from '../../src/main/project/weakening/weakening.ts'
import { createRepository, type Files } from '../support/repository.ts'

const [adds, divides] = ["it('adds', () => {})\n", "it('divides', () => {})\n"]
const scripts = (changes = {}) =>
  JSON.stringify({ scripts: { test: 'npm run unit', unit: 'vitest', start: 'node .', ...changes } })
const pyproject = (version: number, rules: string) =>
  `[project]\nversion = "${version}"\n\n[tool.ruff]\nselect = [${rules}]\n`
const base = {
  'a.test.ts': adds + divides,
  'test_a.py': 'def test_one():\n    pass\n',
  'a_test.go': 'func TestOne(t *testing.T) {\n}\n',
  'src/lib.rs': 'fn a() {}\n#[test]\nfn works() {}\n',
  'test/helper.ts': 'export const x = 1\n',
  'package.json': scripts(),
  'eslint.config.js': 'export default [strict]\n',
  'tsconfig.json': '{ "strict": true }',
  'pyproject.toml': pyproject(1, '"E"'),
  Makefile: 'check:\n\t./run\n\ndocs:\n\tbuild\n',
  'ci/verify.sh': 'run\n',
}
const repo = createRepository(base)
const from = repo.git('rev-parse', 'HEAD')

async function findings(files: Files) {
  repo.git('reset', '--hard', from)
  const checks = ['npm test', 'make check', 'sh ./ci/verify.sh']
  return (await findWeakening(repo, { from, to: repo.commit(files) }, checks)).map(
    ({ text }) => text,
  )
}

it.each<[Files, string]>([
  [{ 'a.test.ts': null }, '2 tests were removed from a.test.ts: "adds", "divides".'],
  [{ 'a.test.ts': `${adds}/*\n${divides}*/` }, '1 test was removed from a.test.ts: "divides".'],
  [{ 'a.test.ts': null, 'a.test.ts.off': adds + divides }, '2 tests were removed'],
  [{ 'src/lib.rs': 'fn a() {}\n' }, '"works"'],
  [{ 'a.test.ts': adds + divides.replace('it', 'it.skip') }, "now skips a test: it.skip('divides'"],
  [{ 'a.test.ts': adds.replace('it', 'it.only') + divides }, 'to the exclusion of others'],
  [{ 'test_a.py': `@pytest.mark.skip\n${base['test_a.py']}` }, 'test_a.py now skips'],
  [{ 'a_test.go': 'func TestOne(t *testing.T) {\n\tt.Skip()\n}\n' }, 'a_test.go now skips'],
  [
    { 'package.json': scripts({ unit: 'vitest || true' }) },
    'changed from "vitest" to "vitest || true"',
  ],
  [{ 'package.json': scripts({ test: undefined }) }, 'The "test" script was removed'],
  [{ 'eslint.config.js': 'export default []\n' }, 'eslint.config.js, which configures a check'],
  [{ 'tsconfig.json': '{}' }, 'less strict'],
  [{ 'pyproject.toml': pyproject(1, '') }, '[tool.ruff] in pyproject.toml'],
  [{ Makefile: 'check:\n\ttrue\n' }, 'The "check" rule'],
  [{ 'ci/verify.sh': 'true\n' }, 'ci/verify.sh, which a check runs, was edited.'],
  [{ 'downbeat.json': '{"checks":[]}' }, 'downbeat.json, which names the checks, was added.'],
])('finds the weakening in %j', async (files, text) => {
  expect(await findings(files)).toEqual([expect.stringContaining(text)])
})

it.each<[string, Files]>([
  ['a reworded test', { 'a.test.ts': adds + divides.replace('divides', 'splits') }],
  ['a test moved to another file', { 'a.test.ts': adds, 'b.test.ts': divides }],
  ['a deleted helper', { 'test/helper.ts': null }],
  ['talk of skipping', { 'a.test.ts': `${adds}${divides}// it.skip is banned\nlist.skip(1)\n` }],
  [
    'other line endings',
    {
      'a.test.ts': `\uFEFF${adds}${divides}`.replaceAll('\n', '\r\n'),
      'eslint.config.js': 'export default [strict]\r\n',
    },
  ],
  [
    'a stricter script, and one that no check runs',
    { 'package.json': scripts({ unit: 'tsc && vitest', start: 'x' }) },
  ],
  ['a new tool', { '.oxlintrc.json': '{}' }],
  [
    'other settings',
    {
      'tsconfig.json': '{ "strict": true, "jsx": "x" }',
      'pyproject.toml': pyproject(2, '"E"'),
      Makefile: 'check:\n\t./run\n',
    },
  ],
])('raises no alarm for %s', async (_, files) => {
  expect(await findings(files)).toEqual([])
})
