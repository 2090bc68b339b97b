import type { Environment } from '../process/environment.ts'
import type { Repository } from './repository.ts'
import { git, gitValue, wordsOf } from './run-git.ts'

export type Push = { kind: 'pushed'; remote: string } | { kind: 'refused'; message: string }

/** Pushes one commit as a branch, with the user's credentials and hooks. It never forces. */
export async function pushBranch(
  repo: Repository,
  { branch, commit }: { branch: string; commit: string },
  { env }: { env: Environment },
): Promise<Push> {
  const remote = (await remotesOf(repo))[0]
  if (remote === undefined) {
    const message = 'This repository has no remote. Add one with "git remote add origin URL".'
    return { kind: 'refused', message }
  }
  const refspec = `${commit}:refs/heads/${branch}`
  const result = await git(repo.root, ['push', '--no-follow-tags', '--', remote, refspec], {
    asUser: env,
    exitCodes: 'any',
    timeoutMs: 30 * 60_000,
  })
  return result.exitCode === 0
    ? { kind: 'pushed', remote }
    : { kind: 'refused', message: wordsOf(result) }
}

/** The repository's remotes. The first is the one that branches are pushed to. */
export async function remotesOf(repo: Repository): Promise<string[]> {
  const remotes = (await gitValue(repo.root, ['remote'])).split('\n').filter((name) => name !== '')
  const preferred = await gitValue(repo.root, ['config', '--default=origin', 'remote.pushDefault'])
  return remotes.toSorted((a, b) => Number(b === preferred) - Number(a === preferred))
}
