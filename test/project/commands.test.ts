import { describe, expect, it } from 'vitest'
import { readCommands } from '../../src/main/project/commands.ts'
import { parseDownbeatJson } from '../../src/main/project/downbeat-json.ts'
import { regenerateLockfile } from '../../src/main/project/lockfiles.ts'
import { proposeForNode } from '../../src/main/project/propose/node.ts'
import { setupFingerprint } from '../../src/main/project/setup-fingerprint.ts'
import { NO_COMMANDS } from '../../src/shared/views/repository.ts'
import { createRepository, type Files } from '../support/repository.ts'

const manifest = (scripts: object, more = {}) =>
  JSON.stringify({ scripts, devDependencies: { a: '1' }, ...more })

describe('downbeat.json', () => {
  it('counts before it is committed, as Windows saves it, with proposals for what it omits', async () => {
    const repo = createRepository({ 'package.json': manifest({ test: 'mocha' }) })
    repo.write({ 'downbeat.json': '\uFEFF{\r\n"setup": [],\r\n"protect": ["db/**"]\r\n}\r\n' })
    expect(await readCommands(repo, 'HEAD')).toMatchObject({
      source: 'downbeat.json',
      commands: {
        ...NO_COMMANDS,
        setup: [],
        checks: ['npm test'],
        quickChecks: [],
        copy: [],
        protect: ['db/**'],
        allow: [],
      },
    })
  })

  it.each([
    ['{"checks": "npm test"}', 'checks must be a list of shell commands'],
    ['{"checks": ["a", " "]}', 'checks[1] is empty'],
    ['{"check": []}', 'no setting called "check"'],
    ['{"testCommand": "npm test"}', 'testCommand must hold {files}'],
    ['{"format": ["a"]}', 'format must be a shell command'],
    ['[]', 'the file must hold an object'],
    ['{"checks": [],}', 'is not valid JSON'],
    ['{\0}\0', 'Save it as UTF-8'],
  ])('%j is refused with its cause', (text, cause) => {
    expect(() => parseDownbeatJson(text, 'downbeat.json')).toThrow(cause)
  })
})

it.each<[string, Files, string[], string[]]>([
  [
    'npm',
    {
      'package.json': manifest({ test: 'jest', lint: 'eslint .', typecheck: 'tsc' }),
      'package-lock.json': '',
    },
    ['npm ci'],
    ['npm run typecheck', 'npm run lint', 'npm test'],
  ],
  [
    'npm without dependencies',
    { 'package.json': '\uFEFF{"scripts":{"test":"node --test"}}' },
    [],
    ['npm test'],
  ],
  [
    'npm without real tests',
    {
      'package.json': manifest({
        test: 'echo "Error: no test specified" && exit 1',
        lint: 'eslint --fix .',
      }),
    },
    ['npm install --no-package-lock'],
    [],
  ],
  [
    'pnpm',
    { 'package.json': manifest({ build: 'tsc' }), 'pnpm-lock.yaml': '' },
    ['pnpm install --frozen-lockfile'],
    ['pnpm run build'],
  ],
  [
    'Yarn 4',
    {
      'package.json': manifest({ test: 'jest' }, { packageManager: 'yarn@4.1.0' }),
      'yarn.lock': '',
    },
    ['yarn install --immutable'],
    ['yarn test'],
  ],
  [
    'Yarn 4 with no lockfile',
    { 'package.json': manifest({ test: 'jest' }, { packageManager: 'yarn@4.1.0' }) },
    ['yarn install --no-immutable'],
    ['yarn test'],
  ],
  [
    'Cargo beside Go',
    { 'Cargo.toml': '', 'go.mod': '', Makefile: 'test:\n' },
    [],
    ['cargo test --workspace', 'go vet ./...', 'go test ./...'],
  ],
  [
    'uv',
    { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '', 'tests/test_a.py': '' },
    ['uv sync --frozen --all-extras'],
    ['uv run python -m pytest'],
  ],
  [
    'pip',
    { 'requirements.txt': 'pytest\r\n', 'test_a.py': '' },
    ['python3 -m venv .venv', '.venv/bin/python -m pip install -r requirements.txt pytest'],
    ['.venv/bin/python -m pytest'],
  ],
  [
    'plain Python',
    { 'a.py': '', 'tests/test_a.py': '' },
    [],
    ['python3 -m unittest discover -s tests'],
  ],
  ['make', { Makefile: 'lint := x\r\ncheck: all\r\n\t./run\r\n' }, [], ['make check']],
  ['make, whose test lints', { Makefile: 'lint:\r\ntest: all lint\r\n' }, [], ['make test']],
  ['prose', { 'README.md': '' }, [], []],
])('proposes commands for %s', async (_, files, setup, checks) => {
  expect(await readCommands(createRepository(files), 'HEAD')).toMatchObject({
    source: 'proposed',
    commands: { setup, checks },
  })
})

it.each([
  [{ test: 'npm run -s lint && jest' }, ['typecheck', 'test']],
  [{ test: 'jest', pretest: 'pnpm all', all: 'run-p lint typecheck' }, ['test']],
  [{ test: 'eslint  . && jest' }, ['typecheck', 'test']],
  [{ test: 'jest', lint: 'tsc && eslint .' }, ['lint', 'test']],
  [{ test: 'npm run lint:css && eslint src && npm run test' }, ['typecheck', 'lint', 'test']],
  [{ test: 'npm run lint; jest' }, ['typecheck', 'lint', 'test']],
  [{ test: 'npm run lint || true' }, ['typecheck', 'lint', 'test']],
  [{ test: 'cd web && npm run lint' }, ['typecheck', 'lint', 'test']],
  [{ test: 'npm run lint && jest --watch' }, ['typecheck', 'lint']],
])('proposes no check that another already runs: %j', (scripts, expected) => {
  const text = () => manifest({ lint: 'eslint .', typecheck: 'tsc', ...scripts })
  const { checks } = proposeForNode({ paths: new Set(['package.json']), text })
  expect(checks.map((check) => check.split(' ').at(-1))).toEqual(expected)
})

const node = (test: string, more = {}) => ({ 'package.json': manifest({ test, ...more }) })
const jest = 'jest --coverage=false --runTestsByPath {files}'

it.each<[Files, string | null, string | null]>([
  [
    node('tsc && npm run unit', { unit: 'vitest --config u.ts src', format: 'prettier -w .' }),
    'npx --no-install vitest --config u.ts --run --coverage.enabled=false {files}',
    'npm run format',
  ],
  [
    { ...node('TZ=UTC jest --ci', { format: 'prettier --check .' }), 'pnpm-lock.yaml': '' },
    `TZ=UTC pnpm exec ${jest}`,
    null,
  ],
  [node('cross-env A=1 jest'), `npx --no-install cross-env A=1 ${jest}`, null],
  [node('c8 node --import tsx --test test/*.ts'), 'node --import tsx --test {files}', null],
  [node('mocha'), null, null],
  [{ 'go.mod': '' }, 'go test {files}', 'gofmt -w .'],
  [{ 'Cargo.toml': '' }, null, 'cargo fmt --all'],
  [
    { 'pyproject.toml': 'dev = ["pytest", "ruff"]\naddopts = "--cov"', 'uv.lock': '' },
    'uv run python -m pytest --no-cov {files}',
    'uv run python -m ruff format',
  ],
  [{ 'pyproject.toml': '[tool.ruff]\n[tool.black]' }, null, null],
  [{ 'go.mod': '', 'downbeat.json': '{"testCommand": null, "format": "x"}' }, null, 'x'],
])('proposes how to run single tests and to format in %j', async (files, testCommand, format) => {
  const { commands } = await readCommands(createRepository(files), 'HEAD')
  expect(commands).toMatchObject({ testCommand, format })
})

it('regenerates a lockfile in its own folder, with the tool that wrote it', () => {
  expect(regenerateLockfile('api/go.sum', '')).toEqual({ command: 'go mod tidy', folder: 'api' })
  expect(regenerateLockfile('yarn.lock', '__metadata:\n')?.command).toContain('update-lockfile')
  expect(regenerateLockfile('yarn.lock', '# yarn lockfile v1\n')?.command).toContain(
    '--ignore-scripts',
  )
  expect(regenerateLockfile('src/lock.ts', '')).toBeNull()
})

it('changes the set-up fingerprint for manifests and lockfiles only', async () => {
  const repo = createRepository({ 'package.json': '{}' })
  const after = (files: Files) => setupFingerprint(repo, repo.commit(files))
  const first = await after({})
  expect(await after({ 'a.js': '' })).toBe(first)
  const all = [first, await after({ 'api/package.json': '{}' }), await after({ 'yarn.lock': '' })]
  expect(new Set(all).size).toBe(3)
})
