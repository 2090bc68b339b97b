import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ensureWorktree } from './ensure-worktree.ts'
import type { Environment } from '../process/environment.ts'
import { mergeFrom } from './merge.ts'
import type { Worktree } from './remove-worktree.ts'
import type { Repository } from './repository.ts'
import { treeOf } from './revisions.ts'
import { git, gitValue, wordsOf } from './run-git.ts'
import { requireGitDir } from './worktree-git-dir.ts'

export interface DeliveryRequest {
  /** It is reset to `base`. Its ignored files stay, so hooks can use what set-up installed. */
  worktree: Worktree
  /** The commit that the base branch is at. */
  base: string
  /** The commit that the run's branch is at. */
  head: string
  /** Where to merge from, if not from the common ancestor of the two. */
  from?: string | null
  method: 'merge' | 'squash'
  message: string
  env: Environment
}

export type DeliveryCommit =
  /** A hook may have changed files, so it is this `tree` that must have passed the checks. */
  | { kind: 'committed'; commit: string; tree: string }
  | { kind: 'already-delivered' }
  | { kind: 'conflict'; paths: string[] }
  /** By a hook or the signer, or for want of an identity. */
  | { kind: 'refused'; message: string }

/** Git's advice is for the worktree that the merge was tried in, and not for the user's checkout. */
const FINISH_IT = /\s*^Not committing merge;.*/m

/** Makes the commit that delivers a run, with the user's identity, hooks and signer. No ref moves. */
export async function makeDeliveryCommit(
  repo: Repository,
  { worktree, base, head, from = null, method, message, env }: DeliveryRequest,
): Promise<DeliveryCommit> {
  const merged = await mergeFrom(repo, from, base, head)
  if (merged.kind === 'conflict') return { kind: 'conflict', paths: merged.paths }
  if (merged.tree === (await treeOf(repo, base))) return { kind: 'already-delivered' }

  await ensureWorktree(repo, worktree, base)
  // A relative `core.hooksPath` often names an ignored folder, which only the user's checkout has.
  const findHooks = ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']
  const hooks = await gitValue(repo.root, findHooks, { asUser: env })
  const isByGit = method === 'merge' && from === null
  if (method === 'merge' && !isByGit) {
    // This only makes the head a parent of the next commit, if the base does not have it already.
    const asParent = ['--strategy=ours', '--no-ff', '--no-commit', '--no-verify-signatures']
    await git(worktree.path, ['merge', '--quiet', ...asParent, head], {
      env: { GIT_COMMITTER_NAME: 'Downbeat', GIT_COMMITTER_EMAIL: 'downbeat@localhost' },
    })
  }
  if (!isByGit) await git(worktree.path, ['read-tree', '--reset', '-u', merged.tree])
  // `git merge` reads no message from stdin, and a command line on Windows holds 32,767 characters.
  const file = join(requireGitDir(repo, worktree.path), 'DELIVERY_MSG')
  await writeFile(file, message.replaceAll('\0', ''))
  const args = isByGit
    ? ['merge', '--no-ff', '--no-edit', '--no-verify-signatures', head]
    : ['commit']
  const flags = [`--file=${file}`, '--quiet', '--cleanup=whitespace']
  const result = await git(worktree.path, [...args, ...flags], {
    asUser: env,
    config: { 'core.hooksPath': hooks },
    exitCodes: 'any',
    timeoutMs: 30 * 60_000,
  })
  const commit = await gitValue(worktree.path, ['rev-parse', 'HEAD'])
  if (result.exitCode !== 0 || commit === base)
    return {
      kind: 'refused',
      message:
        wordsOf(result).replace(FINISH_IT, '') || 'Git made no commit, and a hook gave no reason.',
    }
  return { kind: 'committed', commit, tree: await treeOf(repo, commit) }
}
