import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { enableLfs } from '../git/lfs.ts'
import { fetchSubmodules, type Online } from '../git/remote-branch.ts'
import type { Repository } from '../git/repository.ts'
import { git } from '../git/run-git.ts'
import { listSubmodules } from '../git/submodules.ts'
import type { Job } from '../remote/job.ts'

/**
 * Gives a worker's clone what the user's checkout has, so that its worktrees are filled as at home.
 * Otherwise checks would run on pointers and empty folders, and the code would get the blame.
 */
export async function equip(
  clone: Repository,
  { base, lfs, submodules }: Job,
  online: Online,
): Promise<void> {
  if (lfs && !(await enableLfs(clone)))
    throw new InputError('The repository uses Git LFS, which the worker does not have.')
  if (submodules.length === 0) return

  // The addresses are those of the base, which no agent wrote. It may have none.
  await git(clone.root, ['read-tree', base])
  await rm(join(clone.root, '.gitmodules'), { force: true })
  await git(clone.root, ['checkout-index', '--quiet', '--', '.gitmodules'], { exitCodes: [0, 1] })
  const declared = (await listSubmodules(clone.root)).map(({ path }) => path)
  const paths = declared.filter((path) => submodules.includes(path))
  if (paths.length === 0) return
  const fetched = await fetchSubmodules(clone, paths, online)
  if (fetched.kind === 'refused')
    throw new InputError(`It cannot fetch the submodules: ${fetched.message}`)
}
