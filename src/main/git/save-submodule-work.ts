import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { commitTree } from './commit-tree.ts'
import { openRepository } from './open-repository.ts'
import { setRef } from './refs.ts'
import type { Repository } from './repository.ts'
import { resolveCommit, treeOf } from './revisions.ts'
import { git, GitError, gitValue } from './run-git.ts'
import { listSubmodules } from './submodules.ts'
import { writeFilesAsTree } from './write-files-as-tree.ts'

export interface SavedWork {
  /** Null for an agent's own commit or stash. */
  submodule: string | null
  /** A ref in the user's repository. */
  ref: string
}

/**
 * A worktree's submodules are clones of their own, and go with it. This copies their edits and
 * unpublished commits into the user's repository, under `refs/downbeat/submodules/`.
 */
export async function saveSubmoduleWork(
  repo: Repository,
  worktree: string,
  under = '',
): Promise<SavedWork[]> {
  const saved: SavedWork[] = []
  for (const { path } of await listSubmodules(join(worktree, under))) {
    const submodule = under + path
    const folder = join(worktree, submodule)
    if (!existsSync(join(folder, '.git'))) continue
    saved.push(...(await saveSubmoduleWork(repo, worktree, `${submodule}/`)))
    const clone = await openRepository(folder)
    const commit = await unsavedWork(clone)
    if (commit === null) continue

    const ref = `refs/downbeat/submodules/${commit}`
    await setRef(clone, ref, commit)
    const quietly = ['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules']
    await git(repo.root, ['fetch', ...quietly, clone.commonDir, `${ref}:${ref}`], {
      config: { 'protocol.file.allow': 'always' },
    })
    // Fetching from a shallow clone declines the ref, yet succeeds.
    if ((await resolveCommit(repo, ref)) === null) {
      throw new GitError(`The work in ${folder} could not be saved, so it was left in place.`)
    }
    saved.push({ submodule, ref })
  }
  return saved
}

async function unsavedWork(clone: Repository): Promise<string | null> {
  // A clone without an index was never checked out.
  if (!existsSync(join(clone.commonDir, 'index'))) return null
  const tree = await writeFilesAsTree(clone.commonDir, clone.root)
  if (tree !== (await treeOf(clone, 'HEAD'))) {
    return commitTree(clone, { tree, parents: ['HEAD'], message: 'Work left in a submodule' })
  }
  const args = ['rev-list', '--max-count=1', 'HEAD', '--not', '--remotes', '--tags']
  return (await gitValue(clone.root, args)) || null
}
