import { execa } from 'execa'
import type { Environment } from '../process/environment.ts'
import { wasNotFound } from '../process/find-program.ts'
import { unattended } from './unattended.ts'

interface GhOptions {
  /** Its remotes tell `gh` which repository is meant. */
  cwd: string
  env: Environment
  input?: string
  timeoutMs: number
}

export type GhResult =
  { kind: 'answered'; stdout: string } | { kind: 'failed'; message: string } | { kind: 'missing' }

/** The one way that the user's own GitHub CLI is run. */
export async function gh(
  args: readonly string[],
  { cwd, env, input, timeoutMs }: GhOptions,
): Promise<GhResult> {
  const result = await execa('gh', args, {
    cwd,
    env: {
      ...unattended(env),
      GH_PROMPT_DISABLED: '1',
      NO_COLOR: '1',
      // Either would put escape codes into the JSON, whatever NO_COLOR says.
      CLICOLOR_FORCE: undefined,
      GH_FORCE_TTY: undefined,
    },
    extendEnv: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    timeout: timeoutMs,
    reject: false,
  })
  if (!result.failed) return { kind: 'answered', stdout: result.stdout }
  if (wasNotFound('gh', result, env)) return { kind: 'missing' }
  return { kind: 'failed', message: result.stderr.trim() || `${result.shortMessage}` }
}
