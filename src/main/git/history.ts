import type { Repository } from './repository.ts'
import { fields, git, gitValue } from './run-git.ts'

/** What `to` has and `from` lacks. */
export interface Range {
  from: string
  to: string
}

/** The commits along a branch's own line that have a trailer, oldest first, with its value. */
export async function findTrailers(
  repo: Repository,
  { from, to }: Range,
  key: string,
): Promise<{ commit: string; value: string }[]> {
  // `%(trailers)` bends to the user's `trailer.*` settings, so the last paragraph is read here.
  const args = ['log', '-z', '--first-parent', '--reverse', '--format=%H%n%B']
  const { stdout } = await git(repo.root, [...args, `${from}..${to}`, '--'])
  return fields(stdout).flatMap((entry) => {
    const commit = entry.slice(0, entry.indexOf('\n'))
    const lastParagraph = entry.trim().split('\n\n').slice(1).at(-1) ?? ''
    return lastParagraph
      .split('\n')
      .filter((line) => line.startsWith(`${key}: `))
      .map((line) => ({ commit, value: line.slice(key.length + 2) }))
  })
}

export interface LoggedCommit {
  commit: string
  /** Null for the first commit of a history. */
  parent: string | null
  author: string
  subject: string
}

/** The commits along a branch's own line that none of `without` has, oldest first. */
export async function listCommits(
  repo: Repository,
  tip: string,
  without: readonly string[],
): Promise<LoggedCommit[]> {
  const args = ['log', '-z', '--first-parent', '--reverse', '--format=%H %P%n%an%n%s']
  const { stdout } = await git(repo.root, [...args, tip, '--not', ...without, '--'])
  return fields(stdout).map((entry) => {
    const [ids = '', author = '', subject = ''] = entry.split('\n')
    const [commit = '', parent] = ids.split(' ')
    return { commit, parent: parent || null, author, subject }
  })
}

/** The commits that `git revert` has taken back in the range, by its own words, unless it was itself reverted. */
export async function findReverted(repo: Repository, { from, to }: Range): Promise<Set<string>> {
  const args = ['log', '-z', '--topo-order', '--format=%H%n%B', `${from}..${to}`, '--']
  const reverted = new Set<string>()
  for (const entry of fields((await git(repo.root, args)).stdout)) {
    if (reverted.has(entry.slice(0, entry.indexOf('\n')))) continue
    for (const [, commit = ''] of entry.matchAll(/^This reverts commit ([0-9a-f]{40,64})\b/gm))
      reverted.add(commit)
  }
  return reverted
}

export const messageOfCommit = (repo: Repository, commit: string): Promise<string> =>
  gitValue(repo.root, ['log', '-1', '--format=%B', commit, '--'])
