import { execFile } from 'node:child_process'
import type { Environment } from '../process/environment.ts'
import { launch, type Launch, MOST_BYTES } from '../process/launcher.ts'

export interface StartOptions {
  input?: string | Buffer
  /** Runs with the user's hooks and signer, in this environment. Otherwise neither is used. */
  asUser?: Environment
  /** Output past this many bytes is dropped and git is stopped. */
  maxBytes?: number
  timeoutMs?: number
  /** Ends git, and rejects with the reason. */
  signal?: AbortSignal
}

export interface GitResult {
  exitCode: number
  bytes: Buffer
  stdout: string
  stderr: string
  truncated: boolean
}

/** Git is started dozens of times for each task, so each way here is the quickest that will do. */
export async function startGit(
  command: Omit<Launch, 'input'>,
  options: StartOptions,
): Promise<GitResult> {
  const { input, asUser, maxBytes, timeoutMs, signal } = options
  // A user's hook may leave a process behind that goes on writing.
  const runsToItsEnd = [asUser, maxBytes, timeoutMs, signal].every((one) => one === undefined)
  if (process.platform !== 'linux' || !runsToItsEnd || typeof input === 'object')
    return startDirectly(command, options)
  const { exitCode, stdout, stderr } = await launch({ ...command, input })
  return {
    exitCode,
    bytes: stdout,
    stdout: stdout.toString(),
    stderr: stderr.toString(),
    truncated: false,
  }
}

/** Not by execa, which would add half as much again. */
function startDirectly(
  { words: [program = '', ...args], cwd, env, variables }: Launch,
  { maxBytes, timeoutMs: timeout, input, signal }: StartOptions,
): Promise<GitResult> {
  return new Promise((resolve) => {
    const { stdin } = execFile(
      program,
      args,
      {
        cwd,
        env: { ...env, ...variables },
        timeout,
        signal,
        encoding: 'buffer',
        maxBuffer: maxBytes ?? MOST_BYTES,
        windowsHide: true,
      },
      (error, bytes, stderr) => {
        const exited = typeof error?.code === 'number' ? error.code : undefined
        const cause =
          error?.killed && timeout
            ? `It did not end within ${timeout / 1000} s.`
            : (error?.signal ?? error?.code)
        resolve({
          exitCode: error ? (exited ?? -1) : 0,
          bytes,
          stdout: bytes.toString(),
          stderr:
            error && exited === undefined ? `${stderr.toString()}\n${cause}` : stderr.toString(),
          truncated: error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' && maxBytes !== undefined,
        })
      },
    )
    // Git may exit before it has read its input, and its exit code then says why.
    stdin?.on('error', () => {}).end(input)
  })
}
