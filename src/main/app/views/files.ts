import { homedir } from 'node:os'
import { relative } from 'node:path'
import type { RepositoryFiles } from '../../../shared/plan/known-paths.ts'
import { isOutsideRepository } from '../../../shared/plan/paths.ts'
import { listTree } from '../../git/list-tree.ts'
import type { RunRow } from '../../store/rows/run.ts'

/** The files at a run's head, which are those that its agents find. */
export async function filesView({ repo, head }: RunRow): Promise<RepositoryFiles> {
  const fromHome = relative(homedir(), repo.root)
  const roots = [
    repo.root,
    // On macOS, /tmp and /var are links into /private.
    repo.root.replace(/^\/private(?=\/)/, ''),
    ...(fromHome === '' || isOutsideRepository(fromHome) ? [] : [`~/${fromHome}`]),
  ]
  const tree = await listTree(repo, head)
  return { roots: [...new Set(roots)], files: tree.map(({ path }) => path) }
}
