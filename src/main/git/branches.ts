import { checkoutOf } from './checkout-of.ts'
import { isInside } from './is-inside.ts'
import { listRefs, swapRef, type Swap } from './refs.ts'
import type { Repository } from './repository.ts'
import { resolveCommit } from './revisions.ts'

export type BranchMove = Swap | { kind: 'checked-out'; path: string }

/** The wanted name, or the first variation on it that git could create. */
export async function freeBranchName(repo: Repository, wanted: string): Promise<string> {
  // Refs are files, and on macOS and Windows names that differ in case are one file.
  const taken = (await listRefs(repo, 'refs/heads/')).map(({ ref }) =>
    ref.slice('refs/heads/'.length).toLowerCase(),
  )
  // A branch called `downbeat` rules out every `downbeat/…`.
  const blocked = taken.some((name) => wanted.toLowerCase().startsWith(`${name}/`))
  const stem = blocked ? wanted.replaceAll('/', '-') : wanted
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? stem : `${stem}-${count}`
    if (!taken.some((name) => `${name}/`.startsWith(`${candidate.toLowerCase()}/`))) {
      return candidate
    }
  }
}

/**
 * Moves a branch by compare-and-swap, unless someone has it checked out: their files would then
 * look like a reversal of the move. Checkouts under `ownRoot` are agents', and do not count.
 */
export async function moveBranch(
  repo: Repository,
  branch: string,
  move: { from: string | null; to: string; ownRoot?: string },
): Promise<BranchMove> {
  const ref = `refs/heads/${branch}`
  const checkout = await checkoutOf(repo, branch)
  if (checkout === null || (move.ownRoot !== undefined && isInside(move.ownRoot, checkout.path))) {
    // A template may have named the run's branch, so its name does not tell whose lock it is.
    return swapRef(repo, ref, { ...move, isOwn: true })
  }
  if ((await resolveCommit(repo, ref)) === move.to) return { kind: 'moved' }
  return { kind: 'checked-out', path: checkout.path }
}
