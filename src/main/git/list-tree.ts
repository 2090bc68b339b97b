import type { Repository } from './repository.ts'
import { fields, git } from './run-git.ts'

export interface TreeEntry {
  path: string
  mode: string
  id: string
}

/** Every file of a commit or tree. */
export async function listTree(repo: Repository, treeish: string): Promise<TreeEntry[]> {
  const { stdout } = await git(repo.root, ['ls-tree', '-r', '-z', treeish])
  return fields(stdout).map((entry) => {
    const tab = entry.indexOf('\t')
    const [mode = '', , id = ''] = entry.slice(0, tab).split(' ')
    return { path: entry.slice(tab + 1), mode, id }
  })
}
