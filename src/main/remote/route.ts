import { InputError } from '../../shared/input-error.ts'
import { listInProse } from '../../shared/wording.ts'
import { remotesOf } from '../git/remote-branch.ts'
import type { Repository } from '../git/repository.ts'
import { repositoryName } from './queues.ts'

export interface Route {
  remote: string
  /** The name under which workers serve it. */
  repository: string
}

/** How commits reach the workers. With no name it is the remote that branches are pushed to. */
export async function findRoute(repo: Repository, name: string | null): Promise<Route> {
  const remotes = await remotesOf(repo)
  const found = remotes.find((remote) => name === null || remote.name === name)
  if (found) return { remote: found.name, repository: repositoryName(found.url, repo.root) }
  throw new InputError(
    remotes.length === 0
      ? 'Workers fetch commits from a git remote, and this repository has none. Add one that they can reach, or run the checks here.'
      : `The repository has no remote called "${name}". It has ${listInProse(remotes.map((remote) => remote.name))}.`,
  )
}
