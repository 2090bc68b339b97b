import { commitTree } from './commit-tree.ts'
import { readFilesAt } from './read-files.ts'
import type { Repository } from './repository.ts'
import { isAncestor, treeOf } from './revisions.ts'
import { git, GitError, wordsOf } from './run-git.ts'

export type Merge =
  | { kind: 'clean'; tree: string }
  | {
      kind: 'conflict'
      /** Holds conflict markers, where the conflict is one of text. */
      tree: string
      paths: string[]
    }

const config = {
  // Whoever resolves a conflict needs to see what both sides started from.
  'merge.conflictStyle': 'diff3',
  'merge.renames': 'true',
  'merge.renameLimit': '7000',
  'merge.directoryRenames': 'conflict',
}

/** Merges two commits from their common ancestor, with no worktree, index or ref involved. */
export async function mergeCommits(repo: Repository, ours: string, theirs: string): Promise<Merge> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', ours, theirs]
  const result = await git(repo.root, args, { config, exitCodes: [0, 1] })
  const [tree, ...rest] = result.stdout.split('\0')
  if (!tree) throw new GitError(`Git could not merge ${theirs}: ${wordsOf(result)}`)
  if (result.exitCode === 0) return { kind: 'clean', tree }
  return { kind: 'conflict', tree, paths: rest.slice(0, rest.indexOf('')) }
}

/** The same, from `from` in place of their common ancestor, unless that is null. */
export async function mergeFrom(
  repo: Repository,
  from: string | null,
  ours: string,
  theirs: string,
): Promise<Merge> {
  if (from === null) return mergeCommits(repo, ours, theirs)
  // Before 2.40, git cannot be told a merge base.
  const onIt = (commit: string): Promise<string> =>
    commitTree(repo, { tree: `${commit}^{tree}`, parents: [from], message: commit })
  return mergeCommits(repo, ...(await Promise.all([onIt(ours), onIt(theirs)])))
}

/**
 * What to merge in place of `head` with work that began at `base`. If the branch was rewritten, git
 * would merge from an older commit, and take what was removed since for part of that work.
 */
export async function descendingFrom(
  repo: Repository,
  base: string | null,
  head: string,
): Promise<string> {
  if (base === null || (await isAncestor(repo, base, head))) return head
  const tree = await treeOf(repo, head)
  return commitTree(repo, { tree, parents: [base], message: 'The branch as it was rewritten' })
}

/** A row of `=` alone is not counted: it also underlines headings. */
export const countMarkers = (text: string): number =>
  text.match(/^\uFEFF?(<{7,}|\|{7,}|>{7,}) \S/gm)?.length ?? 0

/** Those of the paths that still hold a marker. */
export async function pathsWithMarkers(
  repo: Repository,
  treeish: string,
  paths: readonly string[],
): Promise<string[]> {
  const files = await readFilesAt(repo, treeish, paths)
  return paths.filter((path) => countMarkers(files.get(path) ?? '') > 0)
}
