import { constants, existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { isInside } from './is-inside.ts'
import type { Repository } from './repository.ts'
import { fields, git } from './run-git.ts'

/**
 * Copies from the user's checkout the ignored files that `patterns` or `.worktreeinclude` name,
 * both in the syntax of `.gitignore`. Returns their paths.
 */
export async function copyIgnoredFiles(
  repo: Repository,
  worktree: string,
  patterns: readonly string[],
): Promise<string[]> {
  const named = await namedForCopy(repo, patterns)
  if (named.length === 0) return []
  // The worktree's own rules decide: a secret that it does not ignore would end up in a commit.
  const ignored = await git(worktree, ['check-ignore', '-z', '--stdin'], {
    // This command refuses literal pathspecs; after `./`, no name is read as pathspec magic.
    input: named.map((path) => `./${path}\0`).join(''),
    env: { GIT_LITERAL_PATHSPECS: '0' },
    exitCodes: [0, 1],
  })
  const paths = fields(ignored.stdout)
    .map((path) => path.slice('./'.length))
    .filter((path) => isInside(worktree, join(worktree, path)))
  for (const path of paths) {
    await cp(join(repo.root, path), join(worktree, path), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    })
  }
  return paths
}

/** The untracked files of the user's checkout that `patterns` or `.worktreeinclude` name. */
export async function namedForCopy(
  repo: Repository,
  patterns: readonly string[],
): Promise<string[]> {
  const listed = existsSync(join(repo.root, '.worktreeinclude'))
  return untrackedMatching(repo, patterns, listed ? ['--exclude-from=.worktreeinclude'] : [])
}

export async function untrackedMatching(
  repo: Repository,
  patterns: readonly string[],
  moreRules: readonly string[] = [],
): Promise<string[]> {
  const rules = [
    ...patterns.map((pattern) => `--exclude=${pattern.replace(/^\.\//, '/')}`),
    ...moreRules,
  ]
  if (rules.length === 0) return []
  return fields(
    (await git(repo.root, ['ls-files', '-z', '--others', '--ignored', ...rules])).stdout,
  )
}
