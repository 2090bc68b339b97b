import { expect, it } from 'vitest'
import { parseDownbeatJson } from '../../src/main/project/downbeat-json.ts'
import { proposeCommands } from '../../src/main/project/propose/propose.ts'
import { fillIn } from '../../src/main/workspace/environment.ts'
import { createRepository } from '../support/repository.ts'

const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more })
const packages = {
  'packages/api/package.json': manifest({ test: 'vitest run', lint: 'eslint .' }),
  'packages/web/package.json': manifest({ test: 'vitest run' }),
  'examples/old/package.json': manifest({ typecheck: 'tsc' }),
}
const workspaces = ['packages/*']

it.each([
  [
    'pnpm, as Windows saves its list',
    {
      'package.json': '{}',
      'pnpm-lock.yaml': '',
      'pnpm-workspace.yaml':
        "\uFEFFpackages:\r\n  # All\r\n  - 'packages/*'\r\n\r\n  - \"examples/*\"\r\n  - '!examples/old'\r\ncatalog:\r\n  - examples/old\r\n",
    },
    ['pnpm --recursive run lint', 'pnpm --recursive run test'],
  ],
  [
    'npm, whose root lints',
    { 'package.json': manifest({ lint: 'eslint .' }, { workspaces }) },
    ['npm run lint', 'npm run test --workspaces --if-present'],
  ],
  [
    'npm, where one test would never end',
    {
      'package.json': manifest({}, { workspaces }),
      'packages/web/package.json': manifest({ test: 'jest --watch' }),
    },
    ['npm run lint --workspaces --if-present', 'npm --prefix packages/api run test'],
  ],
  [
    'npm, whose package lints as it tests',
    {
      'package.json': manifest({}, { workspaces }),
      'packages/api/package.json': manifest({ test: 'npm run lint && jest', lint: 'eslint .' }),
    },
    ['npm run test --workspaces --if-present'],
  ],
  [
    'Yarn',
    { 'package.json': manifest({}, { workspaces: { packages: workspaces } }), 'yarn.lock': '' },
    [
      'yarn --cwd packages/api run lint',
      'yarn --cwd packages/api run test',
      'yarn --cwd packages/web run test',
    ],
  ],
  ['Cargo', { 'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n' }, ['cargo test --workspace']],
])('proposes checks for a workspace of %s', async (_name, files, checks) => {
  expect(
    (await proposeCommands(createRepository({ ...packages, ...files }), 'HEAD')).checks,
  ).toEqual(checks)
})

it('reads the paths of a check, and names a misspelt key of one', () => {
  const read = (checks: unknown[]) =>
    parseDownbeatJson(JSON.stringify({ checks, env: { A: 1 } }), 'file')
  expect(read(['lint', { run: 'api', paths: ['api'] }])).toEqual({
    checks: ['lint', 'api'],
    checkPaths: { api: ['api'] },
    env: ['A=1'],
  })
  expect(() => read([{ run: 'api', path: ['api'] }])).toThrow(
    'checks[0] must be a shell command, or {',
  )
})

it('fills in a port and a slot, and nothing else', () => {
  expect(
    fillIn('$DOWNBEAT_PORT ${DOWNBEAT_PORT+2} db_${DOWNBEAT_SLOT} $HOME $DOWNBEAT_PORTS', {
      PORT: 100,
      SLOT: 3,
    }),
  ).toBe('100 102 db_3 $HOME $DOWNBEAT_PORTS')
})
