import { existsSync } from 'node:fs'
import { tearDown } from '../checks/tear-down.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { WorktreeRow } from '../store/rows/work.ts'
import type { Tools } from '../store/tools.ts'
import { saveWork } from '../tasks/save-work.ts'
import { isTakenOver } from '../tasks/state.ts'
import { stopCalls } from '../turns/stop-calls.ts'
import { saveIgnoredWork } from '../workspace/ignored-work.ts'
import {
  condemnWorktree,
  deleteWorktree,
  located,
  releaseWorktree,
  worktreeOf,
} from '../workspace/worktrees.ts'

/** Gives up the worktree of a task that will not land, once a ref holds what is in it. */
export async function retireTask(
  tools: Tools<'store' | 'home'>,
  { id, runId }: TaskRow,
): Promise<void> {
  const { store } = tools
  await stopCalls(tools, runId, id)
  const task = store.tasks.require(id)
  const worktree = worktreeOf(tools, runId, id)
  // With no `at`, it was being reset or set up, from work that a ref holds already.
  if (
    worktree &&
    task.base &&
    store.worktrees.require(worktree.id).at &&
    existsSync(worktree.path)
  ) {
    const run = store.runs.require(runId)
    const saved = await saveWork(tools, { run, task, worktree })
    await saveIgnoredWork(store, { run, task: saved, worktree }, saved.work)
  }
  store.atomically(() => {
    // A person may have taken it over while its work was being saved.
    if (!isTakenOver(store.tasks.require(id))) releaseWorktree(tools, runId, id)
  })
}

/** The worktrees that hold no task's work. */
export function spareWorktrees({ store }: Tools<'store'>, runId: string): string[] {
  return store.worktrees
    .of(runId)
    .flatMap(({ id, user }) => (user && store.tasks.get(user) ? [] : id))
}

export async function deleteSpareWorktrees(
  tools: Tools<'store' | 'home' | 'env'>,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  // All at once, or a follow-up task could be given one that is about to go.
  const spare = store.atomically(() =>
    spareWorktrees(tools, runId).map((id) => condemnWorktree(tools, id)),
  )
  await stopCalls(tools, runId)
  for (const row of spare) await disposeOfWorktree(tools, store.runs.require(runId), row, signal)
}

export async function disposeOfWorktree(
  tools: Tools<'store' | 'home' | 'env'>,
  run: RunRow,
  row: WorktreeRow,
  signal: AbortSignal,
): Promise<void> {
  await tearDown(tools, run, located(tools, row), signal)
  await deleteWorktree(tools, run, row)
}
