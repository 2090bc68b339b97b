import { moveBranch } from '../../git/branches.ts'
import { findTrailers } from '../../git/history.ts'
import { resolveCommit } from '../../git/revisions.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { recordEvent } from '../events.ts'
import type { Fleet } from '../fleet.ts'
import { timeWorked } from '../forecast.ts'
import { releaseWorktree } from '../worktrees.ts'
import { type Landing, TRAILER } from './stack.ts'

/** The branch is the truth. It is ahead of the rows after a crash in mid-landing, or a commit by hand. */
export async function reconcileHead(fleet: Fleet, runId: string): Promise<RunRow> {
  const { store } = fleet
  const run = store.runs.require(runId)
  if (store.tasks.of(runId).length === 0) return run
  const actual = await resolveCommit(run.repo, `refs/heads/${run.branch}`)
  if (actual === run.head) return run
  if (actual === null) {
    await moveBranch(run.repo, run.branch, { from: null, to: run.head })
    recordEvent(store, run, `${run.branch} had been deleted, and was made again.`)
    return run
  }

  const landings: Landing[] = []
  for (const { commit, value } of await findTrailers(
    run.repo,
    { from: run.head, to: actual },
    TRAILER,
  )) {
    const task = store.tasks.get(value)
    const from = await resolveCommit(run.repo, `${commit}^`)
    if (task?.runId === runId && task.state !== 'landed' && from)
      landings.push({ task, from, commit })
  }
  if (landings.at(-1)?.commit !== actual)
    recordEvent(store, run, `${run.branch} was moved from outside Downbeat.`)
  return recordLandings(fleet, runId, landings, actual)
}

export function recordLandings(
  fleet: Fleet,
  runId: string,
  landings: readonly Landing[],
  head: string,
): RunRow {
  const { store } = fleet
  return store.atomically(() => {
    for (const { task, from, commit } of landings) {
      const landing = { state: 'landed' as const, from, commit }
      store.tasks.patch(task.id, {
        state: 'landed',
        landing,
        why: null,
        hold: null,
        workedMs: timeWorked(store, task),
      })
      releaseWorktree(fleet, runId, task.id)
      const { mergeOf } = task
      // The run's own changes are now those since the commit that it took in.
      if (mergeOf) store.runs.patch(runId, ({ base }) => ({ base: { ...base, commit: mergeOf } }))
    }
    return store.runs.patch(runId, { head })
  })
}
