import { without, type Environment } from '../../process/environment.ts'
import { findProgram, type Program } from '../../process/find-program.ts'

const ASK_TIMEOUT_MS = 30_000

/** An installed CLI, with the environment and the folder that it is to run in. */
export interface Cli extends Omit<Program, 'env'> {
  env: Environment
  cwd: string | undefined
}

export interface Answer {
  /** Undefined if it could not be run or did not finish. */
  exitCode: number | undefined
  stdout: string
  /** Both streams, or else why it could not be run. */
  all: string
}

export function findCli(name: string, env: Environment, cwd?: string): Cli | null {
  const program = findProgram(name, env)
  if (program === null) return null
  return { ...program, cwd, env: { ...without(env, ['ELECTRON_RUN_AS_NODE']), ...program.env } }
}

/** Runs a short command that calls no model. */
export async function ask(cli: Cli, args: string[]): Promise<Answer> {
  const { execa } = await import('execa')
  const { exitCode, stdout, stderr, shortMessage } = await execa(
    cli.command,
    [...cli.args, ...args],
    {
      env: cli.env,
      extendEnv: false,
      cwd: cli.cwd,
      stdin: 'ignore',
      timeout: ASK_TIMEOUT_MS,
      reject: false,
    },
  )
  return { exitCode, stdout, all: `${stdout}\n${stderr}`.trim() || (shortMessage ?? '') }
}
