import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { type Environment, homeOf, variable } from '../environment.ts'

/** What confined commands may do. Every path is absolute, with its links resolved. */
export interface SandboxPolicy {
  /** Nothing else can be written. */
  write: string[]
  /** Inside those, but read-only. */
  readOnly: string[]
  /** Everything else can be read. */
  hidden: string[]
  /** Nothing else can be reached. Each is a name, `*.name` or an address, with or without a port. */
  hosts: string[]
  /** The commands' own temporary folder, which is among `write`. */
  temp: string
  /** Added to the environment. */
  env: Record<string, string>
}

/** Below the home folder. */
export const CREDENTIALS = [
  '.ssh',
  '.gnupg',
  '.aws',
  '.azure',
  '.kube',
  '.docker/config.json',
  '.config/gcloud',
  '.config/gh',
  '.config/glab-cli',
  '.config/op',
  '.config/temporalio',
  '.config/git/credentials',
  '.git-credentials',
  '.netrc',
  '.pgpass',
  '.pypirc',
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.terraform.d/credentials.tfrc.json',
  '.vault-token',
  '.password-store',
  '.local/share/keyrings',
  'Library/Keychains',
  'Library/Application Support/temporalio',
  '.claude.json',
  '.claude/.credentials.json',
  '.codex/auth.json',
]

/** These hold a package manager's settings too, so they are hidden only if they hold a secret. */
const MIXED = ['.npmrc', '.yarnrc.yml']
const SECRET = /_auth|_password|npmAuth/

export const userHome = (env: Environment): string => realPath(homeOf(env) ?? homedir())

/** Of a path that need not exist. `~` stands for the home folder. */
export const expandPath = (path: string, env: Environment): string =>
  realPath(path.replace(/^~(?=$|\/)/, () => userHome(env)))

export function realPath(path: string): string {
  const absolute = resolve(path)
  if (existsSync(absolute)) return realpathSync.native(absolute)
  const parent = dirname(absolute)
  return parent === absolute ? absolute : join(realPath(parent), basename(absolute))
}

/** Whether `path` is `folder`, or below it. */
export const holds = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)

export function credentialPaths(env: Environment): string[] {
  const under = (folder: string | undefined, names: string[]): string[] =>
    folder ? names.map((name) => realPath(join(folder, name))) : []
  return [
    ...new Set([
      ...under(userHome(env), CREDENTIALS),
      ...under(userHome(env), MIXED).filter(
        (file) => existsSync(file) && SECRET.test(readFileSync(file, 'utf8')),
      ),
      ...under(variable(env, 'CLAUDE_CONFIG_DIR'), ['.credentials.json', '.claude.json']),
      ...under(variable(env, 'CODEX_HOME'), ['auth.json']),
      ...under(variable(env, 'XDG_CONFIG_HOME'), ['gh', 'glab-cli', 'gcloud', 'git/credentials']),
    ]),
  ]
}

/** Whether writing to `path` would reach the home folder as a whole, a credential, or one of `guarded`. */
export function isOffLimits(path: string, guarded: string[], env: Environment): boolean {
  return (
    holds(path, userHome(env)) ||
    [...guarded.map(realPath), ...credentialPaths(env)].some(
      (other) => holds(path, other) || holds(other, path),
    )
  )
}

interface Particulars extends Omit<SandboxPolicy, 'write' | 'hidden'> {
  /** The worktree, and what git needs beside it. */
  own: string[]
  /** Caches, and what the user has allowed. */
  open: string[]
  /** The checkout, its repository and the data folder, which nothing in `open` can open. */
  guarded: string[]
}

export function buildPolicy(particulars: Particulars, env: Environment): SandboxPolicy {
  const temp = realPath(particulars.temp)
  const existing = (paths: string[]): string[] =>
    paths.filter((path) => existsSync(path)).map(realPath)
  const open = [...particulars.open, '/tmp', variable(env, 'TMPDIR') ?? tmpdir()]
    .map((path) => expandPath(path, env))
    .filter((path) => existsSync(path) && !isOffLimits(path, particulars.guarded, env))
  return {
    write: [...new Set([...existing(particulars.own), temp, ...open])],
    readOnly: existing(particulars.readOnly),
    hidden: existing(credentialPaths(env)),
    hosts: [...new Set(particulars.hosts)],
    temp,
    env: particulars.env,
  }
}
