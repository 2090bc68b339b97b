import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import {
  readCommandOutput,
  runShellCommand,
  type ShellCommand,
} from '../../src/main/process/shell-command.ts'
import { stop } from '../../src/main/process/supervisor.ts'
import { removeTemporaryFolders, temporaryFolder } from '../support/repository.ts'

afterAll(removeTemporaryFolders)

function check(command: string, more: Partial<ShellCommand> = {}): ShellCommand {
  const cwd = temporaryFolder()
  const env = { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1' }
  return { dir: join(cwd, 'check'), command, cwd, env, timeoutMs: 100_000, ...more }
}

describe('a shell command', () => {
  it('runs once, with CI set, no stdin and both streams in order', async () => {
    const command = check(
      'echo x >> runs; cat; echo "$CI:$ELECTRON_RUN_AS_NODE"; echo two >&2; echo three; exit 3',
    )
    const result = await runShellCommand(command)
    expect(result).toMatchObject({
      outcome: 'failed',
      exitCode: 3,
      output: '1:\ntwo\nthree\n',
      truncated: false,
    })
    expect(await runShellCommand(command)).toEqual(result)
    expect(readFileSync(join(command.cwd, 'runs'), 'utf8')).toBe('x\n')
  })

  it('keeps only the end of a flood, on disk too', async () => {
    const command = check('seq 1 200000', { keepBytes: 1000 })
    const { outcome, output, truncated } = await runShellCommand(command)
    expect([outcome, output.length, output.slice(-7), truncated]).toEqual([
      'passed',
      1000,
      '200000\n',
      true,
    ])
    expect(statSync(join(command.dir, 'output.log')).size).toBeLessThanOrEqual(2000)
  })

  it('ends with its shell, though a background process holds the output open', async () => {
    expect(await runShellCommand(check('sleep 1000 & echo done'))).toMatchObject({
      outcome: 'passed',
      output: 'done\n',
    })
  })

  it('times out', async () => {
    expect(await runShellCommand(check('sleep 1000', { timeoutMs: 200 }))).toMatchObject({
      outcome: 'timed-out',
    })
  })

  it('can be read while it runs, and stopped', async () => {
    const command = check('echo working; sleep 1000')
    const result = runShellCommand(command)
    await expect.poll(() => readCommandOutput(command.dir).text).toBe('working\n')
    await stop(command.dir)
    expect(await result).toMatchObject({ outcome: 'cancelled', output: 'working\n' })
  })

  it('names a folder that is missing', async () => {
    const result = await runShellCommand(check('true', { cwd: '/no/such/folder' }))
    expect(result).toMatchObject({
      outcome: 'failed',
      output: 'The folder /no/such/folder does not exist.',
    })
  })
})
