import { spawn } from 'node:child_process'
import { delimiter } from 'node:path'
import { without, type Environment } from './environment.ts'

const MARK = '__DOWNBEAT_PATH__'
const resolved = new Map<string, Promise<string | null>>()

/**
 * An app started from a dock or launcher gets a bare PATH. This puts the login shell's in front
 * of it, asking each shell once. If the shell fails or hangs, the environment stays as it is.
 * Only PATH is taken: the rest of a profile may hold API keys.
 */
export async function withLoginPath(env: Environment, timeoutMs = 5000): Promise<Environment> {
  // A terminal's PATH is the one that the user chose, as with an activated virtual environment.
  if (env.TERM || process.platform === 'win32') return env
  const shell = env.SHELL || (process.platform === 'darwin' ? '/bin/zsh' : '/bin/sh')
  const key = `${shell}\0${env.HOME}`
  const asked = resolved.get(key) ?? askShell(shell, env, timeoutMs)
  resolved.set(key, asked)
  const loginPath = await asked
  if (loginPath === null) return env
  const folders = [loginPath, env.PATH ?? ''].flatMap((path) => path.split(delimiter))
  return { ...env, PATH: [...new Set(folders)].filter(Boolean).join(delimiter) }
}

let own: Promise<Environment> | undefined

/** From now on, the programs that Downbeat runs for itself get the login shell's PATH too. */
export const adoptLoginPath = (): Promise<Environment> => (own = withLoginPath({ ...process.env }))

/** The environment for those programs. */
export const ownEnvironment = async (): Promise<Environment> => (await own) ?? process.env

function askShell(shell: string, env: Environment, timeoutMs: number): Promise<string | null> {
  // Interactive as well as login, because version managers hook into the rc file.
  // `printenv` gives the same text in every shell, where fish would print $PATH as a list.
  const child = spawn(shell, ['-ilc', `echo ${MARK}; printenv PATH; echo ${MARK}`], {
    env: { ...without(env, ['ELECTRON_RUN_AS_NODE']), DISABLE_AUTO_UPDATE: 'true' },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  })
  const { promise, resolve } = Promise.withResolvers<string | null>()
  const timer = setTimeout(() => {
    // An interactive shell ignores SIGTERM, and it is one of its children that hangs.
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL')
    resolve(null)
  }, timeoutMs)
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    output += chunk
    const [, path, after] = output.split(MARK)
    if (after !== undefined) resolve(path?.trim() || null)
  })
  child.on('error', () => resolve(null)).on('close', () => resolve(null))
  return promise.finally(() => {
    clearTimeout(timer)
    child.stdout.destroy()
    child.unref()
  })
}
