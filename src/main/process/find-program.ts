import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import { homeOf, variable, type Environment } from './environment.ts'

/** How to run a program with no shell in between. */
export interface Program {
  /** The file that was found, for showing. */
  path: string
  command: string
  /** Go before the caller's own arguments. */
  args: string[]
  /** To add to the environment. */
  env: Record<string, string>
}

const SCRIPT = /\.[cm]?[jt]s$/i

/** The variable that names a program's file in place of the search, as in `DOWNBEAT_CODEX_BIN`. */
export const overrideVariable = (name: string): string => `DOWNBEAT_${name.toUpperCase()}_BIN`

export function findProgram(
  name: string,
  env: Environment,
  platform: NodeJS.Platform = process.platform,
): Program | null {
  const wanted = variable(env, overrideVariable(name)) ?? name
  const path = locate(wanted, env, platform)
  if (path === null) return null
  if (SCRIPT.test(path)) return onOwnNode(path, path)
  if (!/\.cmd$/i.test(path)) return { path, command: path, args: [], env: {} }

  const target = shimTarget(path)
  if (target === null) return null
  if (!SCRIPT.test(target)) return { path, command: target, args: [], env: {} }
  // The user's own Node keeps ELECTRON_RUN_AS_NODE away from the commands that the agent runs.
  const node = locate('node.exe', env, platform)
  return node ? { path, command: node, args: [target], env: {} } : onOwnNode(path, target)
}

/**
 * Whether execa failed for want of the program. On Windows it hands a name that it cannot find to
 * cmd.exe, which exits with 1, so there is no ENOENT.
 */
export function wasNotFound(
  name: string,
  result: { failed: boolean; code?: string },
  env: Environment,
  platform: NodeJS.Platform = process.platform,
): boolean {
  if (platform !== 'win32') return result.code === 'ENOENT'
  return result.failed && locate(name, env, platform) === null
}

function onOwnNode(path: string, script: string): Program {
  return { path, command: process.execPath, args: [script], env: { ELECTRON_RUN_AS_NODE: '1' } }
}

function locate(name: string, env: Environment, platform: NodeJS.Platform): string | null {
  const home = homeOf(env)
  const volta = variable(env, 'VOLTA_HOME') ?? (home && join(home, '.volta'))
  // A relative entry would let a repository supply the program. Native installers use ~/.local/bin.
  const folders = [
    ...(variable(env, 'PATH') ?? '').split(delimiter),
    home && join(home, '.local/bin'),
    volta && join(volta, 'bin'),
  ]
  const stems = /[\\/]/.test(name)
    ? [resolve(name)]
    : folders.flatMap((folder) => (folder && isAbsolute(folder) ? [join(folder, name)] : []))
  // On Windows, npm's file with no extension is a script for sh.
  const bare = platform !== 'win32' || SCRIPT.test(name) || /\.(exe|cmd)$/i.test(name)
  const candidates = bare ? stems : stems.flatMap((stem) => [`${stem}.exe`, `${stem}.cmd`])
  return candidates.find((path) => isRunnable(path, platform)) ?? null
}

function isRunnable(path: string, platform: NodeJS.Platform): boolean {
  try {
    if (platform !== 'win32' && !SCRIPT.test(path)) accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** The file that an npm or pnpm shim passes its arguments to. */
function shimTarget(shim: string): string | null {
  const relative = /"%~?dp0%?\\?([^"]+)"\s+%\*/i.exec(readFileSync(shim, 'utf8'))?.[1]
  return relative ? join(dirname(shim), ...relative.split('\\')) : null
}
