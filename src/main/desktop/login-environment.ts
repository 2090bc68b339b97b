import { delimiter } from 'node:path'
import { setTimeout } from 'node:timers/promises'

const SHELL_TIMEOUT_MS = 5000

/**
 * An app started from a dock or launcher gets a bare PATH, without the folders that hold the CLIs.
 * Only PATH is taken from the login shell: an API key in a profile must not decide who pays.
 */
export async function loginEnvironment(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const startedFromShell = Boolean(env.TERM)
  if (startedFromShell || process.platform === 'win32') return { ...env }

  const { shellEnv } = await import('shell-env')
  const login = await Promise.race([shellEnv(), setTimeout(SHELL_TIMEOUT_MS, env, { ref: false })])
  const folders = [login.PATH, env.PATH].flatMap((path) => path?.split(delimiter) ?? [])
  return { ...env, PATH: [...new Set(folders)].filter(Boolean).join(delimiter) }
}
