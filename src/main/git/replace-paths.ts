import { posix } from 'node:path'
import { listTree } from './list-tree.ts'
import type { Repository } from './repository.ts'
import { git, gitValue } from './run-git.ts'
import { withScratchIndex } from './scratch-index.ts'

/** A tree in which these files are as `source` has them, or gone where it has none. */
export async function replacePaths(
  repo: Repository,
  tree: string,
  { source, paths }: { source: string; paths: readonly string[] },
): Promise<string> {
  if (paths.length === 0) return tree
  // None goes on a command line: a fixer or set-up may touch more files than one holds.
  const named = new Set(paths)
  const isNamed = (path: string): boolean =>
    path !== '.' && (named.has(path) || isNamed(posix.dirname(path)))
  const entries = (await listTree(repo, source)).filter(({ path }) => isNamed(path))
  return withScratchIndex(async (env) => {
    await git(repo.root, ['read-tree', tree], { env })
    await git(repo.root, ['update-index', '--force-remove', '-z', '--stdin'], {
      env,
      input: paths.map((path) => `${path}\0`).join(''),
    })
    const input = entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join('')
    await git(repo.root, ['update-index', '-z', '--index-info'], { env, input })
    return gitValue(repo.root, ['write-tree'], { env })
  })
}
