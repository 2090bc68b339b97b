import { existsSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { InputError } from '../../shared/input-error.ts'
import type { Environment } from '../process/environment.ts'
import { findProgram } from '../process/find-program.ts'
import { ownEnvironment } from '../process/login-path.ts'
import { removeIfStale } from './stale-lock.ts'
import { type GitResult, startGit, type StartOptions } from './start-git.ts'
import { unattended } from './unattended.ts'

export interface GitOptions extends StartOptions {
  /** The exit codes that are an answer; any other throws a GitError. The default is 0 alone. */
  exitCodes?: readonly number[] | 'any'
  config?: Readonly<Record<string, string>>
  /** Variables to add, such as GIT_INDEX_FILE. */
  env?: Environment
  /** Whether a lock file is Downbeat's own, and so may be removed once it is stale. */
  ownsLock?: (file: string) => boolean
}

/** Git failed in a way that its caller did not expect. */
export class GitError extends Error {
  override name = 'GitError'
}

const always = { 'core.longpaths': 'true', 'color.ui': 'false', 'gc.auto': '0' }

/** The hooks that Downbeat's own commands could fire. */
const HOOKS = [
  'reference-transaction',
  'post-index-change',
  'post-checkout',
  'pre-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-merge-commit',
  'post-merge',
]

const ownPolicy = {
  'core.hooksPath': '/dev/null',
  // A newer git also runs hooks that its settings name, wherever that path leads.
  ...Object.fromEntries(HOOKS.map((event) => [`hook.${event}.enabled`, 'false'])),
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'core.safecrlf': 'false',
  'core.ignoreStat': 'false',
  'core.splitIndex': 'false',
  // The database must not remember a commit that a power cut took away.
  'core.fsync': 'loose-object,reference',
  'core.fsyncMethod': 'batch',
  'maintenance.auto': 'false',
  'submodule.recurse': 'false',
  'log.showSignature': 'false',
  'i18n.commitEncoding': 'UTF-8',
  'i18n.logOutputEncoding': 'UTF-8',
}

const lockRetriesMs = [25, 50, 100, 200, 400, 800, 1600, 1600]

/** The one way that git is run. It waits a few seconds for a lock that another process holds. */
export async function git(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  let result = await runOnce(cwd, args, options)
  for (const wait of lockRetriesMs) {
    const lock = result.exitCode === 0 ? undefined : lockInTheWay(result.stderr)
    if (lock === undefined) break
    if (!(lock && options.ownsLock?.(lock) && (await removeIfStale(lock)))) await delay(wait)
    result = await runOnce(cwd, args, options)
  }
  const { exitCodes = [0] } = options
  if (exitCodes === 'any' || exitCodes.includes(result.exitCode) || result.truncated) return result
  throw new GitError(`git ${args[0]} failed in ${cwd}: ${wordsOf(result)}`)
}

/** Runs a command that prints one value, such as an object's id. */
export async function gitValue(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return (await git(cwd, args, options)).stdout.trim()
}

/** The fields of `-z` output. */
export function fields(output: string): string[] {
  return output.split('\0').filter((field) => field !== '')
}

/** What git or a hook said, cut to a length that can be shown. */
export function wordsOf({ stdout, stderr, exitCode }: GitResult): string {
  return `${stdout.trim()}\n${stderr.trim()}`.trim().slice(-4000) || `exit code ${exitCode}`
}

/** Null for the one lock of a reftable, which git does not name, and which is never Downbeat's alone. */
function lockInTheWay(stderr: string): string | null | undefined {
  if (stderr.includes('cannot lock references')) return null
  return /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1]
}

async function runOnce(
  cwd: string,
  args: readonly string[],
  options: GitOptions,
): Promise<GitResult> {
  const own = options.asUser === undefined
  const config = Object.entries({ ...always, ...(own && ownPolicy), ...options.config })
  const flags = config.flatMap(([key, value]) => ['-c', `${key}=${value}`])
  const base = options.asUser ?? (await ownEnvironment())
  const program = findProgram('git', base)
  if (!program)
    throw new InputError('Git was not found. Install git 2.38 or newer and put it on the PATH.')
  const result = await startGit(
    {
      words: [program.command, ...program.args, ...flags, ...args],
      cwd,
      env: unattended(base),
      variables: { ...(own && { GIT_LITERAL_PATHSPECS: '1' }), ...program.env, ...options.env },
    },
    options,
  ).catch((error: unknown) => {
    if (existsSync(cwd)) throw error
  })
  options.signal?.throwIfAborted()
  if (!result || !existsSync(cwd)) throw new InputError(`The folder ${cwd} does not exist.`)
  return result
}
