import { createHash } from 'node:crypto'
import { listTree } from '../git/list-tree.ts'
import type { Repository } from '../git/repository.ts'
import { isLockfile } from './lockfiles.ts'

const manifest =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|\.nvmrc|\.tool-versions|Cargo\.toml|go\.(mod|work)|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.txt|requirements\/[^/]+\.txt|Pipfile|Gemfile|composer\.(json|lock)|mix\.(exs|lock)|pom\.xml|build\.gradle(\.kts)?|[^/]+\.csproj)$/

export const affectsSetUp = (path: string): boolean => manifest.test(path) || isLockfile(path)

/** Changes when any manifest or lockfile in a commit or tree does, and set-up must run again. */
export async function setupFingerprint(repo: Repository, treeish: string): Promise<string> {
  const hash = createHash('sha256')
  for (const { path, id } of await listTree(repo, treeish)) {
    if (affectsSetUp(path)) hash.update(`${id} ${path}\0`)
  }
  return hash.digest('hex')
}
