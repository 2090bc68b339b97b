import type { Environment } from '../process/environment.ts'
import { usesLfs } from './lfs.ts'
import type { Repository } from './repository.ts'
import { resolveCommit } from './revisions.ts'
import { git, gitValue, wordsOf } from './run-git.ts'
import type { GitResult } from './start-git.ts'

/** Whatever talks to a remote does so with the user's credentials and hooks. */
export interface Online {
  env: Environment
  signal?: AbortSignal
}

export interface Remote {
  name: string
  /** Where it is pushed to. */
  url: string
}

const ALONE = ['--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc']

type Refused = { kind: 'refused'; message: string }

/** The repository's remotes. The first is the one that branches are pushed to. */
export async function remotesOf(repo: Repository): Promise<Remote[]> {
  const names = (await gitValue(repo.root, ['remote'])).split('\n').filter((name) => name !== '')
  const preferred = await gitValue(repo.root, ['config', '--default=origin', 'remote.pushDefault'])
  return Promise.all(
    names
      .toSorted((a, b) => Number(b === preferred) - Number(a === preferred))
      .map(async (name) => ({
        name,
        url: await gitValue(repo.root, ['remote', 'get-url', '--push', '--', name]),
      })),
  )
}

/** Pushes one commit as a branch. It never forces. */
export async function pushBranch(
  repo: Repository,
  { remote, branch, commit }: { remote: string; branch: string; commit: string },
  online: Online,
): Promise<{ kind: 'pushed' } | Refused> {
  const refspec = `${commit}:refs/heads/${branch}`
  const result = await talk(repo, ['push', '--no-follow-tags', '--', remote, refspec], online)
  return result.exitCode === 0 ? { kind: 'pushed' } : { kind: 'refused', message: wordsOf(result) }
}

/** Fetches a branch into one of Downbeat's own refs. The commit is null if there is no such branch. */
export async function fetchBranch(
  repo: Repository,
  { url, branch, into }: { url: string; branch: string; into: string },
  online: Online,
): Promise<{ kind: 'fetched'; commit: string | null } | Refused> {
  const refspec = `+refs/heads/${branch}:${into}`
  const args = ['fetch', '--quiet', '--no-tags', ...ALONE, '--', url, refspec]
  const result = await talk(repo, args, online)
  if (result.exitCode === 0) return { kind: 'fetched', commit: await resolveCommit(repo, into) }
  return result.stderr.includes("couldn't find remote ref")
    ? { kind: 'fetched', commit: null }
    : { kind: 'refused', message: wordsOf(result) }
}

/** Sets Downbeat's own refs on a remote, and deletes those that are null. */
export async function pushRefs(
  repo: Repository,
  remote: string,
  refs: Readonly<Record<string, string | null>>,
  online: Online,
): Promise<{ kind: 'pushed' } | Refused> {
  const commits = Object.values(refs).filter((commit) => commit !== null)
  // The pre-push hook is left out, since it often runs the very checks. Git LFS relies on it.
  if (commits.length > 0 && usesLfs(repo)) {
    const large = await talk(repo, ['lfs', 'push', '--', remote, ...commits], online)
    if (large.exitCode !== 0) return refusal(large)
  }
  const refspecs = Object.entries(refs).map(([ref, commit]) => `${commit ?? ''}:${ref}`)
  const alone = ['--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no']
  const result = await talk(repo, ['push', '--quiet', ...alone, '--', remote, ...refspecs], online)
  return result.exitCode === 0 ? { kind: 'pushed' } : refusal(result)
}

/** With the remote's tags on the history that it fetches, as `git describe` needs. */
export async function fetchRefs(
  repo: Repository,
  remote: string,
  refspecs: readonly string[],
  online: Online,
): Promise<{ kind: 'fetched' } | Refused> {
  const result = await talk(repo, ['fetch', '--quiet', ...ALONE, '--', remote, ...refspecs], online)
  return result.exitCode === 0 ? { kind: 'fetched' } : refusal(result)
}

/** Checks out these submodules of the index, to any depth, each from its own address. */
export async function fetchSubmodules(
  repo: Repository,
  paths: readonly string[],
  online: Online,
): Promise<{ kind: 'fetched' } | Refused> {
  const literal = ['--recursive', '--', ...paths.map((path) => `:(literal)${path}`)]
  for (const step of [['sync'], ['update', '--init', '--checkout', '--force']]) {
    const result = await talk(repo, ['submodule', '--quiet', ...step, ...literal], online)
    if (result.exitCode !== 0) return refusal(result)
  }
  return { kind: 'fetched' }
}

export async function reachRemote(
  repo: Repository,
  url: string,
  online: Online,
): Promise<{ kind: 'reached' } | Refused> {
  const result = await talk(repo, ['ls-remote', '--', url, 'HEAD'], online)
  return result.exitCode === 0 ? { kind: 'reached' } : refusal(result)
}

/** For git's words that are stored, or sent to another machine. */
export const withoutPasswords = (words: string): string => words.replace(/(:\/\/)[^\s/]+@/g, '$1')

const refusal = (result: GitResult): Refused => ({
  kind: 'refused',
  message: withoutPasswords(wordsOf(result)),
})

const talk = (repo: Repository, args: string[], { env, signal }: Online): Promise<GitResult> =>
  git(repo.root, args, { asUser: env, signal, exitCodes: 'any', timeoutMs: 30 * 60_000 })
