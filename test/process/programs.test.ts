import { chmodSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { findProgram, wasNotFound } from '../../src/main/process/find-program.ts'
import { withLoginPath } from '../../src/main/process/login-path.ts'
import { removeTemporaryFolders, temporaryFolder, writeFiles } from '../support/repository.ts'

afterAll(removeTemporaryFolders)

function programs(files: Record<string, string>): string {
  const folder = temporaryFolder()
  writeFiles(folder, files)
  for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o755)
  return folder
}

describe('finding a program', () => {
  it('searches PATH and ~/.local/bin, but no relative folder', () => {
    const folder = programs({ claude: '', '.local/bin/codex': '' })
    expect(findProgram('claude', { PATH: `/nowhere:${folder}` })?.command).toBe(
      join(folder, 'claude'),
    )
    expect(findProgram('codex', { HOME: folder })?.command).toBe(join(folder, '.local/bin/codex'))
    expect(findProgram('claude', { PATH: relative('.', folder) })).toBeNull()
  })

  it('runs a script that the override names on our own Node, and never falls back from it', () => {
    const folder = programs({ claude: '', 'agent.mjs': '' })
    const script = join(folder, 'agent.mjs')
    expect(findProgram('claude', { PATH: folder, DOWNBEAT_CLAUDE_BIN: script })).toEqual({
      path: script,
      command: process.execPath,
      args: [script],
      env: { ELECTRON_RUN_AS_NODE: '1' },
    })
    expect(
      findProgram('claude', { PATH: folder, DOWNBEAT_CLAUDE_BIN: '/nowhere/claude' }),
    ).toBeNull()
  })

  it('tells a missing program from a failing one on Windows, where both exit with 1', () => {
    const env = { PATH: programs({ 'git.exe': '' }) }
    expect(wasNotFound('git', { failed: true }, env, 'win32')).toBe(false)
    expect(wasNotFound('gh', { failed: true }, env, 'win32')).toBe(true)
  })

  it('resolves Windows shims to what they run', () => {
    const folder = programs({
      claude: '#!/bin/sh',
      'claude.cmd': '@ECHO off\r\n"%dp0%\\node_modules\\c\\bin\\claude.exe"   %*\r\n',
      'codex.cmd':
        'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\x\\codex.js" %*\r\n',
      'node.exe': '',
    })
    expect(findProgram('claude', { PATH: folder }, 'win32')?.command).toBe(
      join(folder, 'node_modules/c/bin/claude.exe'),
    )
    expect(findProgram('codex', { PATH: folder }, 'win32')).toMatchObject({
      command: join(folder, 'node.exe'),
      args: [join(folder, 'node_modules/x/codex.js')],
    })
  })
})

describe('the login shell', () => {
  const PATH = '/usr/bin:/bin'

  it('gives its PATH and nothing else, through a chatty profile, and is asked once', async () => {
    const HOME = programs({
      shell:
        '#!/bin/sh\necho x >> "$HOME/asked"; echo Welcome; export KEY=k PATH="/nvm/bin:$PATH"; eval "$2"',
    })
    const env = { HOME, PATH, SHELL: join(HOME, 'shell') }
    expect(await withLoginPath(env, 60_000)).toEqual({ ...env, PATH: `/nvm/bin:${PATH}` })
    await withLoginPath(env)
    expect(readFileSync(join(HOME, 'asked'), 'utf8')).toBe('x\n')
  })

  function homeWithProfile(): string {
    return programs({
      '.profile': 'export PATH="$HOME/tools:$PATH" ANTHROPIC_API_KEY=from-the-profile\n',
    })
  }

  it("adds a real profile's PATH to the launcher's, and leaves its key behind", async () => {
    const HOME = homeWithProfile()
    const env = await withLoginPath(
      { HOME, PATH: `${PATH}:/launcher/bin`, SHELL: '/bin/sh' },
      60_000,
    )

    expect(Object.keys(env)).toEqual(['HOME', 'PATH', 'SHELL'])
    expect(env.PATH.split(':')).toEqual(expect.arrayContaining([`${HOME}/tools`, '/launcher/bin']))
  })

  it('is not asked when the app was started from a terminal', async () => {
    const env = { HOME: homeWithProfile(), PATH: `/project/.venv/bin:${PATH}`, TERM: 'xterm' }
    expect(await withLoginPath(env)).toEqual(env)
  })

  it.each(['hangs', 'missing'])(
    'leaves the environment as it is with a shell named %s',
    async (name) => {
      const env = { PATH, SHELL: join(programs({ hangs: '#!/bin/sh\nsleep 1000' }), name) }
      expect(await withLoginPath(env, 100)).toEqual(env)
    },
  )
})
