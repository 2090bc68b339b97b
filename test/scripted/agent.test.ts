import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, it, onTestFinished } from 'vitest'
import { liftLimit } from '../../src/main/scripted/account.ts'
import { readCalls } from '../../src/main/scripted/calls.ts'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import type { Provider, Scenario } from '../../src/main/scripted/scenario.ts'

const UNKNOWN = '22222222-2222-4222-8222-222222222222'
const CLAUDE = ['-p', '--output-format', 'stream-json', '--verbose']
const CODEX = ['exec', '--json', '-s', 'workspace-write']

function setUp(provider: Provider, scenario: Scenario) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'downbeat-scripted-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const cwd = join(root, 'work')
  const folder = join(root, 'scenario')
  mkdirSync(cwd)
  const env = scriptedEnvironment(scenario, folder)
  const bin = provider === 'claude' ? env.DOWNBEAT_CLAUDE_BIN : env.DOWNBEAT_CODEX_BIN
  const cli = (args: string[], input = '') =>
    execa(process.execPath, [bin, ...args], {
      cwd,
      input,
      reject: false,
      extendEnv: false,
      env: { ...env, PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1', DOWNBEAT_SLOT: '3' },
    })
  const ask = (prompt: string, session?: string) =>
    provider === 'claude'
      ? cli([...CLAUDE, ...(session ? ['--resume', session] : [])], prompt)
      : cli([...CODEX, ...(session ? ['resume', session] : []), '-'], prompt)
  return { cwd, folder, cli, ask, calls: () => readCalls(folder) }
}

describe.each(['claude', 'codex'] as const)('the scripted %s', (provider) => {
  it('really changes files and runs commands, and logs the call', async () => {
    const steps = [
      { write: 'src/{{task}}.txt', content: 'one\n' },
      { append: 'src/{{task}}.txt', content: 'two\n' },
      { edit: 'src/{{task}}.txt', old: 'one', new: '$& один' },
      { delete: 'old.txt' },
      { run: 'echo ran> ran.txt' },
      { denied: 'echo ran> denied.txt' },
    ]
    const { cwd, ask, calls } = setUp(provider, { rules: [{ name: 'any', turns: [{ steps }] }] })
    writeFileSync(join(cwd, 'old.txt'), 'old')

    expect((await ask('# Task api: Add it\n\nDetails')).exitCode).toBe(0)

    expect(readFileSync(join(cwd, 'src/api.txt'), 'utf8')).toBe('$& один\ntwo\n')
    expect(
      ['old.txt', 'ran.txt', 'denied.txt'].filter((name) => existsSync(join(cwd, name))),
    ).toEqual(['ran.txt'])
    expect(calls()).toMatchObject([
      {
        provider,
        rule: 'any',
        turn: 1,
        task: 'api',
        cwd,
        slot: '3',
        resumed: false,
        ending: 'done',
      },
    ])
  })

  it('goes on with the rule of a session that was killed', async () => {
    const turns = [{ steps: [{ waitFor: 'never' }] }, { end: { done: 'Finished {{task}}.' } }]
    const { ask, calls } = setUp(provider, { rules: [{ match: { task: 'a' }, turns }] })
    const first = ask('# Task a: A')
    await expect.poll(calls).toHaveLength(1)
    first.kill('SIGKILL')
    await first

    expect((await ask('continue', calls()[0].session)).stdout).toContain('Finished a.')
    expect(calls().map(({ turn, resumed, ending }) => [turn, resumed, ending])).toEqual([
      [1, false, undefined],
      [2, true, 'done'],
    ])
  })

  it('refuses an unknown flag and an unknown session before it plays anything', async () => {
    const { cli, ask, calls } = setUp(provider, { rules: [{ turns: [{}] }] })
    const flag = await cli([...(provider === 'claude' ? CLAUDE : CODEX), '--full-auto'], 'hello')
    expect(flag.exitCode).toBe(provider === 'claude' ? 1 : 2)
    expect(flag.stderr).toContain("'--full-auto'")
    const session = await ask('continue', UNKNOWN)
    expect(session.exitCode).toBe(1)
    expect(session.stderr).toContain(UNKNOWN)
    expect(calls()).toEqual([])
  })

  it('tells that it is signed out', async () => {
    const { cli } = setUp(provider, { rules: [], accounts: { [provider]: { signedIn: false } } })
    const status = await cli([provider === 'claude' ? 'auth' : 'login', 'status'])
    expect(status.exitCode).toBe(1)
    expect(status.stdout + status.stderr).toMatch(/"loggedIn": false|Not logged in/)
  })
})

describe('the scripted agent', () => {
  it('gives each of several parallel calls a turn of its own', async () => {
    const { ask, calls } = setUp('claude', { rules: [{ turns: [{}] }] })
    await Promise.all([ask('a'), ask('b'), ask('c'), ask('d')])
    expect(new Set(calls().map((call) => call.turn))).toEqual(new Set([1, 2, 3, 4]))
  })

  it('waits for a file, then writes numbered events with their time', async () => {
    const steps = [{ waitFor: 'go' }, { emit: 3, perSecond: 200 }]
    const { cwd, ask, calls } = setUp('codex', { rules: [{ turns: [{ steps }] }] })
    const call = ask('hello')
    await expect.poll(calls).toHaveLength(1)
    const released = Date.now()
    writeFileSync(join(cwd, 'go'), '')
    const events = [...(await call).stdout.matchAll(/event (\d) at (\d+)/g)]
    expect(events.map((event) => event[1])).toEqual(['1', '2', '3'])
    expect(Number(events[0][2])).toBeGreaterThanOrEqual(released)
  })

  it('ends a hanging call once the scenario is deleted', async () => {
    const { folder, ask, calls } = setUp('claude', { rules: [{ turns: [{ end: 'hang' }] }] })
    const call = ask('hello')
    await expect.poll(calls).toHaveLength(1)
    rmSync(folder, { recursive: true })
    expect((await call).stderr).toContain("The scenario's folder is gone.")
  })

  it('shows a limit to the app server until it is lifted', async () => {
    const { folder, cli, ask } = setUp('codex', {
      accounts: { codex: { quota: { fiveHour: 0.2, weekly: 0.4 } } },
      rules: [{ turns: [{ end: { limit: { resetsIn: 600, lasting: true } } }] }],
    })
    const used = async () => {
      const requests =
        '{"id":1,"method":"initialize"}\n{"id":2,"method":"account/rateLimits/read"}\n'
      const { stdout } = await cli(['app-server'], requests)
      const { primary, secondary } = JSON.parse(stdout.split('\n')[1]).result.rateLimits
      return [primary.usedPercent, secondary.usedPercent]
    }
    expect((await ask('hello')).stdout).toContain('You’ve hit your usage limit')
    expect(await used()).toEqual([100, 40])
    liftLimit(folder, 'codex')
    expect(await used()).toEqual([20, 40])
  })

  it('refuses a sandbox flag after resume, as Codex does', async () => {
    const { cli } = setUp('codex', { rules: [] })
    expect((await cli(['exec', '--json', 'resume', UNKNOWN, '-s', 'read-only'])).exitCode).toBe(2)
  })
})
