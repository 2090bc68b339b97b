import type { Repository } from './repository.ts'
import { resolveCommit } from './revisions.ts'
import { git, GitError, gitValue, wordsOf } from './run-git.ts'

export type Swap = { kind: 'moved' } | { kind: 'stale'; actual: string | null }

const ownsLock = (file: string): boolean => /\/refs\/(heads\/)?downbeat\//.test(file)

/** `ref` is a full name, such as `refs/downbeat/<run>/<task>`. */
export async function setRef(repo: Repository, ref: string, commit: string): Promise<void> {
  await git(repo.root, ['update-ref', ref, commit], { ownsLock })
}

/**
 * Moves a ref only if it is at `from`, or does not exist where that is null. A ref that is at `to`
 * already counts as moved, so that a replay succeeds.
 */
export async function swapRef(
  repo: Repository,
  ref: string,
  { from, to, isOwn }: { from: string | null; to: string; isOwn?: boolean },
): Promise<Swap> {
  const result = await git(repo.root, ['update-ref', '-m', 'downbeat', ref, to, from ?? ''], {
    exitCodes: 'any',
    ownsLock: (file) => ownsLock(file) || (isOwn === true && file.endsWith(`/${ref}.lock`)),
  })
  if (result.exitCode === 0) return { kind: 'moved' }
  const actual = await resolveCommit(repo, ref)
  if (actual === to) return { kind: 'moved' }
  if (actual !== from) return { kind: 'stale', actual }
  throw new GitError(`Git could not move ${ref}: ${wordsOf(result)}`)
}

/** A prefix matches whole segments: `refs/downbeat/a` does not cover `refs/downbeat/ab`. */
export async function listRefs(
  repo: Repository,
  ...prefixes: [string, ...string[]]
): Promise<{ ref: string; commit: string }[]> {
  const format = '--format=%(objectname) %(refname)'
  const output = await gitValue(repo.root, ['for-each-ref', format, ...prefixes])
  return (output === '' ? [] : output.split('\n')).map((line) => {
    const [commit = '', ref = ''] = line.split(' ')
    return { ref, commit }
  })
}

/** Deletes the ref of this name or all those under it, and returns their names. */
export async function deleteRefs(repo: Repository, prefix: string): Promise<string[]> {
  const refs = (await listRefs(repo, prefix)).map(({ ref }) => ref)
  if (refs.length === 0) return refs
  const input = refs.map((ref) => `delete ${ref}\n`).join('')
  await git(repo.root, ['update-ref', '--no-deref', '--stdin'], { input, ownsLock })
  return refs
}
