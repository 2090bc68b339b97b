import { checkoutOf } from './checkout-of.ts'
import type { Environment } from '../process/environment.ts'
import { swapRef, type Swap } from './refs.ts'
import type { Repository } from './repository.ts'
import { isAncestor, resolveCommit } from './revisions.ts'
import { git, wordsOf } from './run-git.ts'

export type BaseAdvance = Swap | { kind: 'in-the-way'; path: string; message: string }

/**
 * Moves the base branch forward, and with it the files of the checkout that has it. This is the
 * only write to a user's checkout. It changes nothing if any file of theirs would be overwritten.
 */
export async function advanceBase(
  repo: Repository,
  branch: string,
  { from, to, env }: { from: string; to: string; env: Environment },
): Promise<BaseAdvance> {
  const ref = `refs/heads/${branch}`
  const actual = await resolveCommit(repo, ref)
  if (actual !== from) {
    const delivered = actual !== null && (await isAncestor(repo, to, actual))
    return delivered ? { kind: 'moved' } : { kind: 'stale', actual }
  }
  const checkout = await checkoutOf(repo, branch)
  if (checkout === null) return swapRef(repo, ref, { from, to })
  const { path } = checkout
  if (checkout.busy) {
    const message = `A rebase or bisection of ${branch} is under way. Finish it first.`
    return { kind: 'in-the-way', path, message }
  }

  // Left to itself, git overwrites ignored files, and may be set to stash or to squash.
  const careful = ['--ff-only', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures']
  const result = await git(path, ['merge', '--quiet', ...careful, to], {
    asUser: env,
    config: { [`branch.${branch}.mergeOptions`]: '' },
    exitCodes: 'any',
    timeoutMs: 30 * 60_000,
  })
  const after = await resolveCommit(repo, ref)
  if (after === from) {
    const words = wordsOf(result).replace(/^error: |\nAborting$/gm, '')
    return { kind: 'in-the-way', path, message: `Nothing was changed in ${path}. ${words}` }
  }
  return result.exitCode === 0 || after === to
    ? { kind: 'moved' }
    : { kind: 'stale', actual: after }
}
