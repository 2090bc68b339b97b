import type { Repository } from './repository.ts'
import { git } from './run-git.ts'
import { inWorktree } from './worktree-files.ts'

/** The `filter` attribute of each path in a worktree, such as `lfs` or `git-crypt`. */
export async function filtersOf(
  repo: Repository,
  worktree: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map()
  const { stdout } = await git(worktree, ['check-attr', '-z', '--stdin', 'filter'], {
    input: paths.map((path) => `${path}\0`).join(''),
    ...inWorktree(repo, worktree),
  })
  const answers = stdout.split('\0')
  return new Map(paths.map((path, index) => [path, answers[index * 3 + 2] ?? '']))
}
