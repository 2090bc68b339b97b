import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import type { Level } from '../../src/main/agents/call/call.ts'
import { checkProvider } from '../../src/main/agents/call/status.ts'
import { codex } from '../../src/main/agents/codex/provider.ts'
import { temporaryFolder, writeFiles } from '../support/repository.ts'

it.skipIf(process.platform === 'win32').each([
  ['2.1.99', false],
  ['2.1.258', false],
  ['2.1.259', true],
  ['2.10.0', true],
])("Claude %s is found among Volta's shims, and is new enough: %s", async (version, isReady) => {
  const HOME = temporaryFolder()
  writeFiles(HOME, {
    '.volta/bin/claude': `#!/bin/sh\n[ "$1" = auth ] && echo '{"loggedIn":true}' || echo '${version} (Claude Code)'\n`,
  })
  chmodSync(join(HOME, '.volta/bin/claude'), 0o755)

  expect(await checkProvider('claude', { env: { HOME } })).toMatchObject({
    found: true,
    version,
    problem: isReady ? null : { message: expect.stringContaining('2.1.259 or newer') },
  })
})

it('says when Codex would fall back to reading, for want of its Windows sandbox', () => {
  const obstacle = (config: string, level: Level, platform: NodeJS.Platform) => {
    const CODEX_HOME = temporaryFolder()
    writeFiles(CODEX_HOME, { 'config.toml': config })
    return codex.obstacle!({ cwd: temporaryFolder(), env: { CODEX_HOME }, level }, platform)
  }
  expect(obstacle('', 'edit', 'win32')).toContain('sandbox is not set up')
  expect([
    obstacle('[windows]\r\nsandbox = "elevated"\r\n', 'edit', 'win32'),
    obstacle('[features]\nexperimental_windows_sandbox = true', 'edit', 'win32'),
    obstacle('', 'read-only', 'win32'),
    obstacle('', 'full', 'win32'),
    obstacle('', 'edit', 'darwin'),
  ]).toEqual([null, null, null, null, null])
})
