import { tempFolderOf, type Worktree } from './worktree.ts'
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { copyIgnoredFiles } from '../git/copy-ignored.ts'
import { ensureWorktree } from '../git/ensure-worktree.ts'
import { removeWorktree } from '../git/remove-worktree.ts'
import type { SavedWork } from '../git/save-submodule-work.ts'
import { recordEvent } from '../store/history.ts'
import { runRefs } from '../store/places.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { WorktreeRow } from '../store/rows/work.ts'
import type { Tools } from '../store/tools.ts'
import { saveUninventoried } from './ignored-work.ts'
import { dropInventory, readInventory, sweep, takeInventory } from './inventory.ts'
import { withRepositoryLock } from './repository-lock.ts'

export function located({ home }: Tools<'home'>, { id }: Pick<WorktreeRow, 'id'>): Worktree {
  const root = join(home, 'worktrees')
  return { id, root, path: join(root, id) }
}

export function worktreeOf(
  tools: Tools<'store' | 'home'>,
  runId: string,
  user: string,
): Worktree | undefined {
  const row = tools.store.worktrees.of(runId).find((row) => row.user === user)
  return row && located(tools, row)
}

/** A user for one run of commands. Its worktree is one of those that no agent gets. */
export const borrower = (runId: string): string => `${runId}/borrowed/${randomUUID()}`
export const isBorrower = (runId: string, user: string | null): boolean =>
  user?.startsWith(`${runId}/borrowed/`) === true

/** The user's worktree. A released one is taken before a new one is made, to spare the set-up. */
export function claimWorktree(
  tools: Tools<'store' | 'home'>,
  runId: string,
  user: string,
): Worktree {
  const { worktrees } = tools.store
  return tools.store.atomically(() => {
    const own = worktreeOf(tools, runId, user)
    if (own) return own
    const forChecks = isBorrower(runId, user)
    const free = worktrees
      .of(runId)
      .filter((row) => row.user === null && row.forChecks === forChecks)
    // One that is set up would be wasted on an agent that only reads.
    const runsCommands = forChecks || tools.store.tasks.get(user) !== undefined
    const bare = free.find(({ setUpFor }) => setUpFor === null)
    const reused = (runsCommands && free.find(({ setUpFor }) => setUpFor !== null)) || bare
    const row = reused ?? {
      id: unusedNumber(tools),
      runId,
      copied: false,
      setUpFor: null,
      forChecks,
      port: null,
      needsTeardown: false,
    }
    return located(tools, worktrees.put({ ...row, user, at: null }))
  })
}

/** A folder with no row is not ours, whatever its name. */
function unusedNumber(tools: Tools<'store' | 'home'>): string {
  for (let number = 1; ; number++) {
    const id = String(number)
    if (!tools.store.worktrees.get(id) && !existsSync(located(tools, { id }).path)) return id
  }
}

/**
 * Resets the user's worktree to `commit`. What was in it is lost, so a ref must hold it first.
 * `keepIgnored` is for a task that goes on in it. With `awaitsSetUp` the caller sets its `at`.
 */
export async function resetWorktree(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  user: string,
  commit: string,
  { keepIgnored = false, awaitsSetUp = false } = {},
): Promise<Worktree> {
  const { store } = tools
  const worktree = claimWorktree(tools, run.id, user)
  const { copied, forChecks } = store.worktrees.patch(worktree.id, { at: null })
  if (!keepIgnored && !forChecks) await saveUninventoried(store, run, worktree)
  // Checks run agents' code, and some use the stash themselves.
  const agentRefs = store.tasks.get(user) || isBorrower(run.id, user) ? runRefs(run.id) : undefined
  const ensure = (): ReturnType<typeof ensureWorktree> =>
    ensureWorktree(run.repo, worktree, commit, { keepUntracked: !keepIgnored, agentRefs })
  // Only making one touches what worktrees share.
  const isNew = !copied || !existsSync(worktree.path)
  const { created, warnings, saved } = await (isNew
    ? withRepositoryLock(store, run.repo, ensure)
    : ensure())
  if (created || !copied) await stripWorktree(tools, run, worktree, { isEmpty: created })
  else if (!keepIgnored) {
    const inventory = await readInventory(worktree)
    if (await sweep(run, worktree, inventory))
      store.worktrees.patch(worktree.id, { setUpFor: inventory?.setUpFor ?? null })
    else await stripWorktree(tools, run, worktree, { isEmpty: true })
  }
  await emptyTempFolder(worktree)
  for (const warning of warnings) recordEvent(store, run, warning)
  announce(tools, run, saved)
  store.worktrees.patch(worktree.id, { at: awaitsSetUp ? null : commit, copied: true })
  return worktree
}

/** Leaves nothing in a worktree beside its commit, the caches and the files of `copy`. */
export async function stripWorktree(
  { store }: Tools<'store'>,
  run: RunRow,
  worktree: Worktree,
  { isEmpty = false } = {},
): Promise<void> {
  store.worktrees.patch(worktree.id, { setUpFor: null })
  await dropInventory(worktree)
  if (!isEmpty) await sweep(run, worktree)
  const copied = await copyIgnoredFiles(run.repo, worktree.path, run.commands.copy)
  await takeInventory(run, worktree, { copied, setUpFor: null, visible: null })
}

/** Leaves the worktree alone if it was put at `commit` before: an agent may be at work in it. */
export async function keepWorktreeAt(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  user: string,
  commit: string,
): Promise<Worktree> {
  const worktree = claimWorktree(tools, run.id, user)
  const isThere =
    tools.store.worktrees.require(worktree.id).at === commit && existsSync(worktree.path)
  return isThere ? worktree : resetWorktree(tools, run, user, commit)
}

export function releaseWorktree(tools: Tools<'store' | 'home'>, runId: string, user: string): void {
  const worktree = worktreeOf(tools, runId, user)
  if (worktree)
    tools.store.worktrees.patch(worktree.id, { user: null, at: null, sitting: undefined })
}

/** Half deleted, it must neither be handed out nor pass for set up. */
export const condemnWorktree = ({ store }: Tools<'store'>, id: string): WorktreeRow =>
  store.worktrees.patch(id, ({ runId }) => ({
    user: `${runId}/deleting`,
    at: null,
    copied: false,
    setUpFor: null,
  }))

export async function deleteWorktree(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  row: WorktreeRow,
): Promise<void> {
  const { store } = tools
  condemnWorktree(tools, row.id)
  if (!row.forChecks) await saveUninventoried(store, run, located(tools, row))
  announce(
    tools,
    run,
    await withRepositoryLock(store, run.repo, () => removeWorktree(run.repo, located(tools, row))),
  )
  await dropInventory(located(tools, row))
  await emptyTempFolder(located(tools, row))
  store.worktrees.remove(row.id)
}

/** A command may have left something there that cannot be deleted, which is no reason to stop. */
const emptyTempFolder = (worktree: Worktree): Promise<void> =>
  rm(tempFolderOf(worktree), { recursive: true, force: true }).catch(() => {})

function announce({ store }: Tools<'store'>, run: RunRow, saved: SavedWork[]): void {
  for (const { submodule, ref } of saved) {
    recordEvent(
      store,
      run,
      submodule === null
        ? `A commit or stash that an agent made was saved to ${ref}.`
        : `Work in the submodule ${submodule} cannot land, and was saved to ${ref}.`,
    )
  }
}
