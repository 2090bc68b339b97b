import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git, gitValue } from './run-git.ts'

export const usesLfs = (repo: Repository): boolean =>
  existsSync(join(repo.commonDir, 'lfs', 'objects'))

/** Has checkouts hold the files and not their pointers. False if Git LFS is not installed. */
export async function enableLfs(repo: Repository): Promise<boolean> {
  const install = ['lfs', 'install', '--local', '--skip-repo']
  return (await git(repo.root, install, { exitCodes: 'any' })).exitCode === 0
}

/** Whether `to` points at content that `from` does not, which no pack would carry. */
export async function gainsLfsFiles(repo: Repository, { from, to }: Range): Promise<boolean> {
  const pointers = ['--text', '--diff-filter=d', '-G^oid sha256:[0-9a-f]{64}$']
  return (
    (await gitValue(repo.root, ['diff-tree', '-r', '--name-only', ...pointers, from, to])) !== ''
  )
}
