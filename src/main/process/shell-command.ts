import { variable, without, type Environment } from './environment.ts'
import { jobFile } from './job-files.ts'
import type { Job } from './job.ts'
import { readTail } from './lines.ts'
import { confined } from './sandbox/launch.ts'
import type { SandboxPolicy } from './sandbox/policy.ts'
import { supervise } from './supervisor.ts'

const KEEP_BYTES = 256 * 1024

export interface ShellCommand {
  /** Holds the output and the exit. Running again with it never starts the command twice. */
  dir: string
  /** A line for `sh`, or `cmd.exe` on Windows. An array is a program and its arguments, with no shell. */
  command: string | readonly [string, ...string[]]
  cwd: string
  /** The whole environment. `CI=1` is added. */
  env: Environment
  /** A file to give as stdin. */
  stdin?: string
  /** In awake time. */
  timeoutMs: number
  /** How much of the end of the output is kept. 256 KB by default. */
  keepBytes?: number
  sandbox?: SandboxPolicy
}

export interface ShellResult {
  /** `lost`: it died with its keeper, so it says nothing about the code. Run it in a new directory. */
  outcome: 'passed' | 'failed' | 'timed-out' | 'cancelled' | 'lost'
  exitCode: number | null
  /** The end of stdout and stderr together. */
  output: string
  truncated: boolean
  startedAt: number
  endedAt: number
}

/** Runs a check or a set-up command under a keeper. The signal only detaches; `stop` ends it. */
export async function runShellCommand(
  {
    dir,
    command,
    cwd,
    env,
    stdin,
    timeoutMs,
    keepBytes = KEEP_BYTES,
    sandbox: policy,
  }: ShellCommand,
  { signal }: { signal?: AbortSignal } = {},
): Promise<ShellResult> {
  const childEnv = { ...without(env, ['ELECTRON_RUN_AS_NODE', 'CI']), CI: '1' }
  const launch = { cwd, ...launchOf(command, env) }
  const job = {
    dir,
    stdin,
    timeoutMs,
    keepBytes,
    ...(policy ? confined({ ...launch, policy }, childEnv, dir) : { ...launch, env: childEnv }),
  }
  const exit = await supervise(job, { signal })
  const { text, truncated } = readCommandOutput(dir, keepBytes)
  const { startedAt, endedAt } = exit
  const result = { exitCode: null, output: text, truncated, startedAt, endedAt }
  switch (exit.reason) {
    case 'exited':
      return { ...result, outcome: exit.code === 0 ? 'passed' : 'failed', exitCode: exit.code }
    case 'not-started':
      return { ...result, outcome: 'failed', output: exit.message }
    case 'timed-out':
    case 'cancelled':
      return { ...result, outcome: exit.reason }
    default:
      return { ...result, outcome: 'lost' }
  }
}

/** The end of a command's output so far, from any process. */
export function readCommandOutput(
  dir: string,
  bytes: number = KEEP_BYTES,
): { text: string; truncated: boolean } {
  return readTail(jobFile(dir, 'output'), bytes)
}

function launchOf(
  command: ShellCommand['command'],
  env: Environment,
): Pick<Job, 'command' | 'args' | 'verbatim'> {
  if (typeof command !== 'string') return { command: command[0], args: command.slice(1) }
  if (process.platform === 'win32') {
    const shell = variable(env, 'COMSPEC') ?? 'cmd.exe'
    return { command: shell, args: ['/d', '/s', '/c', `"${command}"`], verbatim: true }
  }
  // One pipe for both streams keeps them in the order in which they were written.
  return { command: '/bin/sh', args: ['-c', `exec 2>&1; ${command.replaceAll('\r\n', '\n')}`] }
}
