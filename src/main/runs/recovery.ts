import { restoreHead } from '../landing/head.ts'
import { readExit } from '../process/job-files.ts'
import { isRunning, stop } from '../process/supervisor.ts'
import { jobFolder } from '../store/places.ts'
import type { Sitting } from '../store/rows/work.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { isBorrower, releaseWorktree } from '../workspace/worktrees.ts'
import { canGoOn, readRunRows } from './run-rows.ts'

/** What a process does first with a run that another has driven, and may have died driving. */
export async function recoverRun(tools: Tools<'store' | 'home'>, runId: string): Promise<void> {
  const { store } = tools
  const surviving = store.worktrees
    .of(runId)
    .filter(({ sitting }) => sitting && hasSurvived(tools, sitting))
  const goOn = new Set(surviving.flatMap(({ sitting }) => sitting?.commands.map(({ id }) => id)))
  // Set-up that was cut short is run again, on a clean tree. A worker's commands go on.
  for (const check of store.checks.of(runId)) {
    if (check.result !== 'running' || check.worker || goOn.has(check.id)) continue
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
    for (const { id, user } of store.worktrees.of(runId)) {
      if (user && isBorrower(runId, user) && !surviving.some((row) => row.id === id))
        releaseWorktree(tools, runId, user)
    }
  })
  // A tip that needs judging is left to the next landing, delivery or end. Tasks start from the head.
  const rows = readRunRows(store, runId)
  const goesOn = canGoOn(rows) && !rows.run.cancelled
  if (!goesOn && rows.run.movingTo === null) return
  const head = await restoreHead(tools, runId)
  if (head.kind === 'refused' && goesOn) reportTrouble(store, runId, head.trouble)
}

/** A command that was ended from outside has left its tree in no known state. */
function hasSurvived(tools: Tools<'store' | 'home'>, { commands }: Sitting): boolean {
  return commands.every(({ id }) => {
    const check = tools.store.checks.get(id)
    if (check?.result !== 'running') return check?.result !== 'stopped'
    const dir = jobFolder(tools, check)
    return isRunning(dir) || ['exited', 'timed-out'].includes(readExit(dir)?.reason ?? '')
  })
}
