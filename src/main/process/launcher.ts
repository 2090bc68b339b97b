// On Linux, Node starts a program by copying its own process. That stops Electron for 5 to 10 ms,
// which is longer than most of git's commands take. A waiting `sh` is small, and is copied at once.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { resolve } from 'node:path'
import type { Readable } from 'node:stream'
import type { Environment } from './environment.ts'
import { keepsUsAlive } from './keep-alive.ts'
import { shellWord } from './shell-word.ts'

export interface Launch {
  /** The program's absolute path, and its arguments. */
  words: readonly string[]
  cwd: string
  /** Shells are kept for as long as this stays the same. */
  env: Environment
  /** For this launch alone. */
  variables: Environment
  input?: string
}

export interface Launched {
  /** As a shell gives it, so 128 and more after a signal. It is -1 if the shell itself was ended. */
  exitCode: number
  stdout: Buffer
  stderr: Buffer
}

type Shell = ChildProcessWithoutNullStreams

/** A program that prints more is cut off. It is about the longest string that Node can make. */
export const MOST_BYTES = 500_000_000
const MOST_IDLE = 4
const STATUS_DIGITS = 3

let pool = { env: '', idle: new Set<Shell>() }

/** Runs a program to its end, which cannot be hastened. Its words and its input stay text. */
export async function launch(command: Launch): Promise<Launched> {
  const mark = randomUUID()
  const script = scriptOf(command, mark)
  const env = JSON.stringify(command.env)
  if (pool.env !== env) {
    for (const shell of pool.idle) shell.stdin.end()
    pool = { env, idle: new Set() }
  }
  const { idle } = pool
  const [shell = await startShell(command.env, idle)] = idle
  idle.delete(shell)

  keepsUsAlive(shell, true)
  shell.stdin.write(script)
  const [out, errors] = await Promise.all([readTo(mark, shell.stdout), readTo(mark, shell.stderr)])
  keepsUsAlive(shell, false)

  if (errors.status >= 0 && idle === pool.idle && idle.size < MOST_IDLE) idle.add(shell)
  else shell.stdin.end()
  return { exitCode: out.status, stdout: out.bytes, stderr: errors.bytes }
}

/** It is one compound command, so a shell that has got only a part of it runs nothing. */
function scriptOf({ words, cwd, variables, input = '' }: Launch, mark: string): string {
  const steps = [
    `cd -P ${shellWord(resolve(cwd))}`,
    ...Object.entries(variables).map(([name, value]) =>
      value === undefined ? `unset ${shellWord(name)}` : `export ${shellWord(`${name}=${value}`)}`,
    ),
    `exec ${words.map(shellWord).join(' ')}`,
  ].join(' && ')
  // A shell would drop it without a word.
  if (steps.includes('\0')) throw new TypeError('An argument must not hold a NUL character.')
  const escaped = input.replaceAll('\\', '\\\\').replaceAll('\0', String.raw`\0000`)
  const run = input ? `printf %b ${shellWord(escaped)} | (${steps})` : `(${steps}) </dev/null`
  const tell = `printf '${mark}%0${STATUS_DIGITS}d' $?`
  return `{ ${run}; ${tell}; ${tell} >&2; }\n`
}

/** It ends with its input, so with this process at the latest. */
async function startShell(env: Environment, idle: Set<Shell>): Promise<Shell> {
  const shell = spawn('/bin/sh', [], { env, cwd: '/' })
  await once(shell, 'spawn')
  shell.on('exit', () => idle.delete(shell))
  // Ctrl-C reaches the whole group. It ends the program, and the shell is needed for tidying up.
  shell.stdin.on('error', () => {}).write('trap : HUP INT QUIT TERM\n')
  return shell
}

/** What comes before the mark, and the status after it: -1 if the stream closes first. */
function readTo(mark: string, stream: Readable): Promise<{ bytes: Buffer; status: number }> {
  const { promise, resolve: answer } = Promise.withResolvers<{ bytes: Buffer; status: number }>()
  const ending = mark.length + STATUS_DIGITS
  const chunks: Buffer[] = []
  let tail = Buffer.alloc(0)
  let size = 0

  function end(status: number, after: number): void {
    stream.off('data', read).off('close', closed)
    const all = Buffer.concat(chunks)
    answer({ bytes: all.subarray(0, all.length - after), status })
  }
  function read(chunk: Buffer): void {
    size += chunk.length
    if (size > MOST_BYTES) return void stream.destroy()
    chunks.push(chunk)
    tail = Buffer.concat([tail.subarray(-ending), chunk])
    const at = tail.indexOf(mark)
    if (at >= 0 && at + ending <= tail.length)
      end(Number(tail.toString('latin1', at + mark.length, at + ending)), tail.length - at)
  }
  const closed = (): void => end(-1, 0)

  if (stream.closed) closed()
  else stream.on('data', read).on('close', closed)
  return promise
}
