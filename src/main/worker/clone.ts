import { existsSync, mkdtempSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { fetchRefs, reachRemote } from '../git/remote-branch.ts'
import type { Repository } from '../git/repository.ts'
import { git } from '../git/run-git.ts'
import type { Job } from '../remote/job.ts'
import { repositoryName } from '../remote/queues.ts'
import type { Tools } from '../store/tools.ts'
import { equip } from './equip.ts'

/** A worker's copy of one of its repositories. No job names an address: it fetches from its own. */
export interface Clone {
  name: string
  /** Gives the repository once it has the job's commits, and can check them out whole. */
  fetch(job: Job, signal: AbortSignal): Promise<Repository>
}

export async function openClone(tools: Tools<'home' | 'env'>, given: string): Promise<Clone> {
  const env = await tools.env
  const url = existsSync(given) ? resolve(given) : given
  const name = repositoryName(url, process.cwd())
  const root = mkdtempSync(join(tools.home, 'repository-'))
  const repo = { root, commonDir: join(root, '.git') }
  const reached = await reachRemote(repo, url, { env })
  if (reached.kind === 'refused')
    throw new InputError(`Git cannot read ${name}: ${reached.message}`)

  const equipped = new Set<string>()

  async function fetch(job: Job, signal: AbortSignal): Promise<Repository> {
    const { refs, commit, base, lfs, submodules } = job
    if (!existsSync(repo.commonDir)) {
      const format = commit.length === 40 ? 'sha1' : 'sha256'
      await git(root, ['init', '--quiet', '--template=', `--object-format=${format}`])
      // Submodules with relative addresses, and Git LFS, go by this one.
      await git(root, ['remote', 'add', '--', 'origin', url])
    }
    // Nothing is ever pruned here, so the refs only tell the remote what need not be sent again.
    const wanted = ['commit', 'base'].map((last) => `+${refs}/${last}:refs/fetched/${last}`)
    const fetched = await fetchRefs(repo, 'origin', wanted, { env, signal })
    if (fetched.kind === 'refused') throw new InputError(`It cannot fetch: ${fetched.message}`)
    const wants = JSON.stringify([base, lfs, submodules])
    if (!equipped.has(wants)) await equip(repo, job, { env, signal })
    equipped.add(wants)
    return repo
  }

  let last: Promise<unknown> = Promise.resolve()
  return {
    name,
    fetch(job, signal) {
      const next = last.then(() => fetch(job, signal))
      last = next.catch(() => {})
      return next
    },
  }
}
