import type { Repository } from './repository.ts'
import { git, gitValue } from './run-git.ts'

/** The commit that a branch, tag, ref or id names, or null. The name may come from a person. */
export async function resolveCommit(repo: Repository, name: string): Promise<string | null> {
  const { exitCode, stdout } = await git(
    repo.root,
    ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`],
    { exitCodes: [0, 1, 128] },
  )
  return exitCode === 0 ? stdout.trim() : null
}

export function treeOf(repo: Repository, commit: string): Promise<string> {
  return gitValue(repo.root, ['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`])
}

export async function hasObject(repo: Repository, id: string): Promise<boolean> {
  return (await git(repo.root, ['cat-file', '-e', id], { exitCodes: [0, 1, 128] })).exitCode === 0
}

/** A commit counts as its own ancestor. */
export async function isAncestor(
  repo: Repository,
  ancestor: string,
  descendant: string,
): Promise<boolean> {
  const args = ['merge-base', '--is-ancestor', ancestor, descendant]
  return (await git(repo.root, args, { exitCodes: [0, 1] })).exitCode === 0
}

/** Null for histories that share no commit. */
export async function mergeBase(repo: Repository, a: string, b: string): Promise<string | null> {
  return (await gitValue(repo.root, ['merge-base', a, b], { exitCodes: [0, 1] })) || null
}

/** The best common ancestors of `commit` and a merge of all the others. */
export async function mergeBases(
  repo: Repository,
  commit: string,
  others: readonly string[],
): Promise<string[]> {
  const args = ['merge-base', '--all', commit, ...others]
  const output = await gitValue(repo.root, args, { exitCodes: [0, 1] })
  return output === '' ? [] : output.split('\n').toSorted()
}

/** The last commit that all of these have. It is the first of them if git cannot tell. */
export async function sharedByAll(repo: Repository, commits: readonly string[]): Promise<string> {
  const [first = '', ...others] = new Set(commits)
  if (others.length === 0) return first
  const args = ['merge-base', '--octopus', first, ...others]
  return (await gitValue(repo.root, args, { exitCodes: 'any' })) || first
}
