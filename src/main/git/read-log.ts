import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

export interface LogEntry {
  commit: string
  parents: string[]
  message: string
  /** What differs from its first parent. */
  paths: string[]
}

/** The commits that `tips` have and `without` lacks, oldest first and never before a parent. */
export async function readLog(
  repo: Repository,
  tips: readonly string[],
  { without, firstParent = false }: { without: string; firstParent?: boolean },
): Promise<LogEntry[]> {
  const { stdout } = await git(repo.root, [
    'log',
    '-z',
    '--reverse',
    '--date-order',
    '--format=%x00%H %P%n%B',
    '--name-only',
    '--no-renames',
    '--no-relative',
    '--diff-merges=first-parent',
    ...(firstParent ? ['--first-parent'] : []),
    ...tips,
    `^${without}`,
    '--',
  ])
  // No path is empty, so two NULs in a row begin a commit.
  return `\0${stdout}`
    .split('\0\0')
    .slice(1)
    .map((entry) => {
      const [text = '', ...paths] = entry.split('\0').filter((field) => field !== '')
      const [ids = '', ...lines] = text.split('\n')
      const [commit = '', ...parents] = ids.trim().split(' ')
      const named = paths.map((path, index) => (index === 0 ? path.replace(/^\n/, '') : path))
      return { commit, parents, message: lines.join('\n'), paths: named }
    })
}
