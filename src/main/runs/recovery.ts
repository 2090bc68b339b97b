import { restoreHead } from '../landing/head.ts'
import { stop } from '../process/supervisor.ts'
import { jobFolder } from '../store/places.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { isBorrower, releaseWorktree } from '../workspace/worktrees.ts'
import { canGoOn, readRunRows } from './run-rows.ts'

/** What a process does first with a run that another has driven, and may have died driving. */
export async function recoverRun(tools: Tools<'store' | 'home'>, runId: string): Promise<void> {
  const { store } = tools
  // An agent's work is paid for, so it goes on. A check costs only time, and is run again.
  for (const check of store.checks.of(runId).filter(({ result }) => result === 'running')) {
    await stop(jobFolder(tools, check))
    store.checks.patch(check.id, { result: 'stopped', endedAt: store.now() })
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
      if (user && isBorrower(runId, user)) releaseWorktree(tools, runId, user)
    }
  })
  // A tip that needs judging is left to the next landing, delivery or end. Tasks start from the head.
  const rows = readRunRows(store, runId)
  const goesOn = canGoOn(rows) && !rows.run.cancelled
  if (!goesOn && rows.run.movingTo === null) return
  const head = await restoreHead(tools, runId)
  if (head.kind === 'refused' && goesOn) reportTrouble(store, runId, head.trouble)
}
