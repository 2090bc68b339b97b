import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { launch, type Launch } from '../../src/main/process/launcher.ts'
import { temporaryFolder } from '../support/repository.ts'

const env = { PATH: process.env.PATH, KEPT: 'kept' }

async function run(words: string[], more: Partial<Launch> = {}) {
  const { exitCode, stdout, stderr } = await launch({
    words,
    cwd: '/',
    env,
    variables: {},
    ...more,
  })
  return { exitCode, stdout: stdout.toString(), stderr: stderr.toString() }
}
const sh = (script: string, more?: Partial<Launch>) => run(['/bin/sh', '-c', script], more)

if (process.platform !== 'linux') console.warn('SKIPPED: the launcher is used only on Linux.')

describe.skipIf(process.platform !== 'linux')('a program that a waiting shell starts', () => {
  it('gets its arguments, variables and input as they are, whatever a shell would make of them', async () => {
    const letters = '\'"\\$`!*?~#%;&|<>(){}[]= \t\r\n-07cé語\u0001\u007f\u0081😀'
    const pieces = [...Array.from(letters), '$(exit 9)', '\\c']
    const text = (...more: string[]) =>
      fc.array(fc.constantFrom(...pieces, ...more)).map((parts) => parts.join(''))
    const echo = String.raw`printf '%s\0' "$V" "$@"; cat`
    await fc.assert(
      fc.asyncProperty(fc.array(text()), text(), text('\0'), async (args, V, input) => {
        expect(
          await run(['/bin/sh', '-c', echo, '', ...args], { variables: { V }, input }),
        ).toEqual({
          exitCode: 0,
          stdout: [V, ...args, input].join('\0'),
          stderr: '',
        })
      }),
      { seed: 1, numRuns: 150 },
    )
    await expect(run(['/bin/echo', 'a\0b'])).rejects.toThrow('NUL')
  })

  it('has a folder and variables of its own, and none of the launch before', async () => {
    const cwd = join(temporaryFolder(), "it's $HOME")
    mkdirSync(cwd)
    const script = 'echo "$(pwd) $ONCE ${KEPT-unset}"'
    const variables = { ONCE: 'once', KEPT: undefined }
    expect((await sh(script, { cwd, variables })).stdout).toBe(`${cwd} once unset\n`)
    expect((await sh(script)).stdout).toBe('/  kept\n')
    expect((await sh(script, { env: { KEPT: 'changed' } })).stdout).toBe('/  changed\n')
    expect(await sh('echo ran', { cwd: join(cwd, 'gone') })).toMatchObject({ stdout: '' })
  })

  it('keeps large outputs and exit codes apart, side by side', async () => {
    const codes = [0, 1, 2, 3, 4, 5, 128, 255]
    const noisy = (code: number) => `yes ${code} | head -n 100000; printf no >&2; exit ${code}`
    expect(await Promise.all(codes.map((code) => sh(noisy(code))))).toEqual(
      codes.map((code) => ({ exitCode: code, stdout: `${code}\n`.repeat(100_000), stderr: 'no' })),
    )
    expect((await sh('exit 7', { input: 'unread'.repeat(100_000) })).exitCode).toBe(7)
  })

  it('has the same shell as the last, which outlives Ctrl-C and is replaced once it is killed', async () => {
    const own = { env: { ...env, OWN: 'pool' } }
    const { stdout: shell } = await sh('echo $PPID; kill -INT $PPID', own)
    expect(await sh('echo $PPID; kill -KILL $PPID', own)).toMatchObject({
      exitCode: -1,
      stdout: shell,
    })
    expect(await sh('kill -TERM $$; echo alive', own)).toMatchObject({ exitCode: 143, stdout: '' })
  })

  it('leaves no shell behind, and none keeps a program from ending', async () => {
    const launcher = new URL('../../src/main/process/launcher.ts', import.meta.url).href
    const program = `
      const { launch } = await import(${JSON.stringify(launcher)})
      const words = ['/bin/sh', '-c', 'sleep 0.05; echo $PPID']
      for (const _ of [1, 2]) process.stdout.write((await launch({ words, cwd: '/', env: process.env, variables: {} })).stdout)`
    const child = spawn(process.execPath, ['--input-type=module', '--eval', program])
    const [printed] = await Promise.all([child.stdout.toArray(), once(child, 'close')])
    const [first, second] = printed.join('').split('\n')
    expect([child.exitCode, second]).toEqual([0, first])
    await expect.poll(() => existsSync(`/proc/${first}/cwd`)).toBe(false)
  })
})
