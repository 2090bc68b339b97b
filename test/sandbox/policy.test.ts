import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { findNeeds } from '../../src/main/checks/sandbox/needs.ts'
import { sandboxProblem } from '../../src/main/process/sandbox/availability.ts'
import { blockedIn } from '../../src/main/process/sandbox/blocked.ts'
import { buildPolicy, CREDENTIALS, realPath } from '../../src/main/process/sandbox/policy.ts'
import { parseDownbeatJson } from '../../src/main/project/downbeat-json.ts'
import { openingText } from '../../src/shared/sandbox.ts'
import { createRepository, temporaryFolder, writeFiles } from '../support/repository.ts'

describe.skipIf(process.platform === 'win32')('the policy', () => {
  const policyFor = (open: string[], guarded: string[], env: Record<string, string>) =>
    buildPolicy(
      { own: [], readOnly: [], hosts: [], env: {}, temp: '/own-temp', open, guarded },
      env,
    )

  it('opens a temporary folder only if it holds no checkout, data or home', () => {
    const TMPDIR = temporaryFolder()
    const env = { HOME: '/nobody', TMPDIR }
    expect(policyFor([], ['/checkout'], env).write).toEqual(['/own-temp', realPath('/tmp'), TMPDIR])
    expect(policyFor([], [join(TMPDIR, 'checkout')], env).write).not.toContain(TMPDIR)
    expect(policyFor([], [], { ...env, HOME: join(TMPDIR, 'home') }).write).not.toContain(TMPDIR)
    expect(policyFor([], ['/tmp/data'], env).write).not.toContain(realPath('/tmp'))
  })

  it('hides every credential, and opens none of them, nor the home folder or the checkout', () => {
    const HOME = temporaryFolder()
    const planted = Object.fromEntries(CREDENTIALS.map((path) => [path, 'dummy']))
    writeFiles(HOME, {
      ...planted,
      'code/app/src/a': '',
      'out/a': '',
      '.npmrc': 'fund=false',
      'codex/auth.json': '',
    })
    const open = ['~/', '~/.ssh', '~/.config', '~/code', '~/code/app/src', '~/out/..', '~/out']
    const env = { HOME, CODEX_HOME: join(HOME, 'codex') }

    const { write, hidden } = policyFor(open, [join(HOME, 'code/app')], env)

    expect(write.filter((path) => path.startsWith(HOME))).toEqual([join(HOME, 'out')])
    expect(hidden).toEqual([...CREDENTIALS, 'codex/auth.json'].map((path) => join(HOME, path)))
  })

  it("finds hosts and caches by asking a repository's tools and reading its lockfiles", async () => {
    const repo = createRepository({
      'web/package.json': '{}',
      'web/package-lock.json':
        '{ "resolved": "https://locked.test/a.tgz", "funding": { "url": "https://gifts.test/a" } }',
      'yarn.lock': 'a@1:\r\n  resolved "https://user:word@yarn.test:8443/a.tgz"\r\n',
      'uv.lock': 'sdist = { url = "https://wheels.test/a.whl" }',
      'pyproject.toml': '',
      'go.mod': 'module sample',
    })
    const tools = temporaryFolder()
    const answers = {
      npm: 'cache = "/caches/npm"\n@own:registry = "https://scoped.test/"\nregistry = "https://npm.test/"',
      go: 'https://modules.test,direct\nsums.test\n/caches/modules\n/caches/builds\n/go',
      pip3: "global.extra-index-url='https://extra.test/simple'\nPython Package Index (default https://index.test/simple).",
    }
    for (const [name, answer] of Object.entries(answers)) {
      writeFiles(tools, { [name]: `#!/bin/sh\n/bin/cat <<'END'\n${answer}\nEND\n` })
      chmodSync(join(tools, name), 0o755)
    }
    const base = { branch: null, commit: repo.git('rev-parse', 'HEAD') }

    const { hosts, caches, env } = await findNeeds({ repo, base }, { PATH: tools, HOME: '/nobody' })

    expect(hosts.join(' ')).toBe(
      'extra.test index.test locked.test modules.test npm.test scoped.test sums.test wheels.test yarn.test:8443',
    )
    expect(caches).toEqual(
      expect.arrayContaining([
        '/caches/npm',
        '/caches/modules',
        '/caches/builds',
        '/nobody/.cache/uv',
      ]),
    )
    expect(caches.join()).not.toContain('cargo')
    expect(env).toEqual({ npm_config_registry: 'https://npm.test/' })
  })

  it.each([
    ['sh: 1: cannot create /out put/a.txt: Read-only file system', 'write:/out put'],
    ['mkdir: cannot create directory ‘/out/new’: Read-only file system', 'write:/out/new'],
    ["Error: EROFS: read-only file system, copyfile '/in/a' -> '/out/a'", 'write:/out'],
    ["OSError: [Errno 30] Read-only file system: '/out/a'", 'write:/out'],
    ['touch: /out/a: Operation not permitted', 'write:/out'],
    ['deny network-outbound api.test:443 (user denied)', 'host:api.test'],
    ["cat: '/out/a': No such file or directory", ''],
  ])('names what was blocked in %j', (line, named) => {
    expect(blockedIn(`Starting\n${line}\n`).map(openingText).join()).toBe(named)
  })
})

it('says what would give a machine the sandbox', async () => {
  expect(await sandboxProblem({}, 'win32')).toContain('WSL 2')
  expect(await sandboxProblem({ PATH: temporaryFolder() }, 'linux')).toContain(
    'apt install bubblewrap socat ripgrep',
  )
})

it('reads `sandbox` of downbeat.json, and names a misspelt part', () => {
  expect(parseDownbeatJson('{ "sandbox": { "hosts": ["a.test"] } }', 'it')).toEqual({
    sandbox: { write: [], hosts: ['a.test'] },
  })
  expect(() => parseDownbeatJson('{ "sandbox": { "host": [] } }', 'it')).toThrow(
    'sandbox must hold an object',
  )
})
