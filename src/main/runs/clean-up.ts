import { existsSync } from 'node:fs'
import { stop } from '../process/supervisor.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { hasLanded } from '../tasks/state.ts'
import { type Fleet, jobFolder } from '../store/tools.ts'
import { reconcileHead } from '../landing/head.ts'
import { saveWork } from '../workspace/work.ts'
import {
  condemnWorktree,
  deleteWorktree,
  releaseWorktree,
  worktreeOf,
} from '../workspace/worktrees.ts'

/** What a process does first with a run that another has driven, and may have died driving. */
export async function recoverRun(fleet: Fleet, runId: string): Promise<void> {
  const { store } = fleet
  // An agent's work is paid for, so it goes on. A check costs only time, and is run again.
  for (const check of store.checks.of(runId).filter(({ result }) => result === 'running')) {
    await stop(jobFolder(fleet, check))
    store.checks.patch(check.id, { result: 'stopped', endedAt: Date.now() })
  }
  store.atomically(() => {
    const unfinished = new Set(
      store.calls.of(runId).flatMap(({ id, endedAt }) => (endedAt === null ? id : [])),
    )
    for (const slot of store.slots.of(runId)) {
      if (slot.agent === null) store.slots.remove(slot.id)
      // Other runs may have been granted its place meanwhile, so it goes back into the queue.
      else if (!unfinished.has(slot.call ?? ''))
        store.slots.put({ ...slot, granted: false, probe: false, call: null })
    }
    for (const { user } of store.worktrees.of(runId)) {
      if (user?.startsWith(`${runId}/borrowed/`)) releaseWorktree(fleet, runId, user)
    }
  })
  if (store.tasks.of(runId).some((task) => task.work && !hasLanded(task)))
    await reconcileHead(fleet, runId)
}

/** Ends the calls that nobody will follow any more: one owner's, or the whole run's. */
export async function stopCalls(fleet: Fleet, runId: string, owner?: string): Promise<void> {
  const { calls } = fleet.store
  const live = calls
    .of(runId)
    .filter((call) => call.endedAt === null && (owner ?? call.owner) === call.owner)
  await Promise.all(
    live.map(async (call) => {
      await stop(jobFolder(fleet, call))
      calls.patch(call.id, { verdict: 'cancelled', endedAt: Date.now() })
    }),
  )
}

/** Gives up the worktree of a task that will not land, once a ref holds what is in it. */
export async function retireTask(fleet: Fleet, { id, runId }: TaskRow): Promise<void> {
  const { store } = fleet
  await stopCalls(fleet, runId, id)
  const task = store.tasks.require(id)
  const worktree = worktreeOf(fleet, runId, id)
  // With no `at`, it was being reset, from work that a ref holds already.
  if (
    worktree &&
    task.base &&
    store.worktrees.require(worktree.id).at &&
    existsSync(worktree.path)
  ) {
    await saveWork(fleet, { run: store.runs.require(runId), task, worktree })
  }
  releaseWorktree(fleet, runId, id)
}

/** The worktrees that hold no task's work. */
export function spareWorktrees({ store }: Fleet, runId: string): string[] {
  return store.worktrees
    .of(runId)
    .flatMap(({ id, user }) => (user && store.tasks.get(user) ? [] : id))
}

export async function deleteSpareWorktrees(fleet: Fleet, runId: string): Promise<void> {
  const { store } = fleet
  // All at once, or a follow-up task could be given one that is about to go.
  const spare = store.atomically(() =>
    spareWorktrees(fleet, runId).map((id) => condemnWorktree(fleet, id)),
  )
  await stopCalls(fleet, runId)
  for (const row of spare) await deleteWorktree(fleet, store.runs.require(runId), row)
}
