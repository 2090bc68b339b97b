import { InputError } from '../../shared/input-error.ts'
import { openRepository } from './open-repository.ts'
import { listRefs } from './refs.ts'
import type { Repository } from './repository.ts'
import { fields, git, gitValue } from './run-git.ts'
import { listSubmodules } from './submodules.ts'
import { requireGit } from './version.ts'

export interface Inspection extends Repository {
  /** Null on a detached HEAD. */
  branch: string | null
  commit: string
  branches: string[]
  /** Changed and untracked paths, which a run will not see. An untracked folder is one entry. */
  uncommitted: string[]
  /** As of the last fetch. */
  upstream: { name: string; ahead: number; behind: number } | null
  submodules: string[]
  remotes: string[]
}

/** Told apart from other bad input so that a first commit can be offered. */
export class NoCommitsError extends InputError {}

/** How many fields precede the path in each kind of `status --porcelain=v2` entry. */
const fieldsBeforePath: Record<string, number> = { '1': 8, u: 10, '?': 1 }

/** Reads the state of the repository that a folder is in, and writes nothing. */
export async function inspectRepository(folder: string): Promise<Inspection> {
  await requireGit()
  const repo = await openRepository(folder)
  const [status, branches, remotes, submodules] = await Promise.all([
    git(repo.root, ['status', '--porcelain=v2', '-z', '--branch', '--no-renames', '-unormal']),
    listRefs(repo, 'refs/heads/'),
    gitValue(repo.root, ['remote']),
    listSubmodules(repo.root),
  ])
  const entries = fields(status.stdout).map((entry) => entry.split(' '))
  const header = (name: string): string[] =>
    entries.find(([kind, key]) => kind === '#' && key === `branch.${name}`)?.slice(2) ?? []

  const [commit = '(initial)'] = header('oid')
  if (commit === '(initial)') {
    throw new NoCommitsError(
      `${repo.root} has no commits yet, and agents work on copies of a commit. Make a first one: git add -A && git commit -m "First commit"`,
    )
  }
  const [head = '(detached)'] = header('head')
  const [upstream] = header('upstream')
  const [ahead = 0, behind = 0] = header('ab').map((count) => Math.abs(Number(count)))
  return {
    ...repo,
    branch: head === '(detached)' ? null : head,
    commit,
    branches: branches.map(({ ref }) => ref.slice('refs/heads/'.length)),
    uncommitted: entries.flatMap((entry) => {
      const skip = fieldsBeforePath[entry[0] ?? '']
      return skip === undefined ? [] : [entry.slice(skip).join(' ')]
    }),
    upstream: upstream === undefined ? null : { name: upstream, ahead, behind },
    submodules: submodules.map(({ path }) => path),
    remotes: remotes.split('\n').filter((name) => name !== ''),
  }
}
