import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { copyIgnoredFiles } from '../git/copy-ignored.ts'
import { ensureWorktree } from '../git/ensure-worktree.ts'
import { removeWorktree } from '../git/remove-worktree.ts'
import type { SavedWork } from '../git/save-submodule-work.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { WorktreeRow } from '../store/rows/work.ts'
import { recordEvent } from '../store/history.ts'
import type { Fleet } from '../store/tools.ts'
import { withRepositoryLock } from './repository-lock.ts'

export interface Worktree {
  id: string
  root: string
  path: string
}

function located({ home }: Fleet, { id }: Pick<WorktreeRow, 'id'>): Worktree {
  const root = join(home, 'worktrees')
  return { id, root, path: join(root, id) }
}

export function worktreeOf(fleet: Fleet, runId: string, user: string): Worktree | undefined {
  const row = fleet.store.worktrees.of(runId).find((row) => row.user === user)
  return row && located(fleet, row)
}

/** The user's worktree. A released one is taken before a new one is made, to spare the set-up. */
export function claimWorktree(fleet: Fleet, runId: string, user: string): Worktree {
  const { worktrees } = fleet.store
  return fleet.store.atomically(() => {
    const own = worktreeOf(fleet, runId, user)
    if (own) return own
    const free = worktrees.of(runId).filter((row) => row.user === null)
    const reused = free.find(({ setUpFor }) => setUpFor !== null) ?? free[0]
    const row = reused ?? { id: unusedNumber(fleet), runId, copied: false, setUpFor: null }
    return located(fleet, worktrees.put({ ...row, user, at: null }))
  })
}

/** A folder with no row is not ours, whatever its name. */
function unusedNumber(fleet: Fleet): string {
  for (let number = 1; ; number++) {
    const id = String(number)
    if (!fleet.store.worktrees.get(id) && !existsSync(located(fleet, { id }).path)) return id
  }
}

/** Resets the user's worktree to `commit`. What was in it is lost, so a ref must hold it first. */
export async function resetWorktree(
  fleet: Fleet,
  run: RunRow,
  user: string,
  commit: string,
): Promise<Worktree> {
  const { store } = fleet
  const worktree = claimWorktree(fleet, run.id, user)
  const { copied } = store.worktrees.patch(worktree.id, { at: null })
  const ensure = (): ReturnType<typeof ensureWorktree> => ensureWorktree(run.repo, worktree, commit)
  // Only making one touches what worktrees share.
  const isNew = !copied || !existsSync(worktree.path)
  const { created, warnings, saved } = await (isNew
    ? withRepositoryLock(store, run.repo, ensure)
    : ensure())
  if (created) store.worktrees.patch(worktree.id, { copied: false, setUpFor: null })
  if (created || !copied) await copyIgnoredFiles(run.repo, worktree.path, run.commands.copy)
  for (const warning of warnings) recordEvent(store, run, warning)
  announce(fleet, run, saved)
  store.worktrees.patch(worktree.id, { at: commit, copied: true })
  return worktree
}

/** Leaves the worktree alone if it was put at `commit` before: an agent may be at work in it. */
export async function keepWorktreeAt(
  fleet: Fleet,
  run: RunRow,
  user: string,
  commit: string,
): Promise<Worktree> {
  const worktree = claimWorktree(fleet, run.id, user)
  const isThere =
    fleet.store.worktrees.require(worktree.id).at === commit && existsSync(worktree.path)
  return isThere ? worktree : resetWorktree(fleet, run, user, commit)
}

export function releaseWorktree(fleet: Fleet, runId: string, user: string): void {
  const worktree = worktreeOf(fleet, runId, user)
  if (worktree) fleet.store.worktrees.patch(worktree.id, { user: null, at: null })
}

/** Half deleted, it must neither be handed out nor pass for set up. */
export const condemnWorktree = ({ store }: Fleet, id: string): WorktreeRow =>
  store.worktrees.patch(id, ({ runId }) => ({
    user: `${runId}/deleting`,
    at: null,
    copied: false,
    setUpFor: null,
  }))

export async function deleteWorktree(fleet: Fleet, run: RunRow, row: WorktreeRow): Promise<void> {
  const { store } = fleet
  condemnWorktree(fleet, row.id)
  announce(
    fleet,
    run,
    await withRepositoryLock(store, run.repo, () => removeWorktree(run.repo, located(fleet, row))),
  )
  store.worktrees.remove(row.id)
}

function announce({ store }: Fleet, run: RunRow, saved: SavedWork[]): void {
  for (const { submodule, ref } of saved) {
    recordEvent(
      store,
      run,
      `Work in the submodule ${submodule} cannot land, and was saved to ${ref}.`,
    )
  }
}
