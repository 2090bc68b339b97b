import type { Repository } from './repository.ts'
import { git, gitValue } from './run-git.ts'

export interface NewCommit {
  tree: string
  parents: readonly string[]
  message: string
  /** Such as `{ 'Downbeat-Task': 'run/task' }`. */
  trailers?: Readonly<Record<string, string | string[]>>
}

const standIn = {
  GIT_AUTHOR_NAME: 'Downbeat',
  GIT_AUTHOR_EMAIL: 'downbeat@localhost',
  GIT_COMMITTER_NAME: 'Downbeat',
  GIT_COMMITTER_EMAIL: 'downbeat@localhost',
}

/** Makes a commit with no hook or signer, in the user's name if git knows it. No ref moves. */
export async function commitTree(repo: Repository, commit: NewCommit): Promise<string> {
  const parents = commit.parents.flatMap((parent) => ['-p', parent])
  const args = ['commit-tree', '--no-gpg-sign', ...parents, commit.tree]
  const input = fullMessage(commit)
  const asUser = await git(repo.root, args, {
    input,
    // Otherwise git makes up an address from the machine's name.
    config: { 'user.useConfigOnly': 'true' },
    exitCodes: [0, 128],
  })
  if (asUser.exitCode === 0) return asUser.stdout.trim()
  return gitValue(repo.root, args, { input, env: standIn })
}

function fullMessage({ message, trailers = {} }: NewCommit): string {
  const lines = Object.entries(trailers).flatMap(([key, values]) =>
    [values].flat().map((value) => `${key}: ${value.replace(/\s+/g, ' ')}`),
  )
  const text = [message.trim() || 'Untitled', lines.join('\n')].join('\n\n')
  return `${text.replaceAll('\0', '').replaceAll('\r\n', '\n').trim()}\n`
}
