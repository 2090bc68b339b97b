import { moveBranch } from '../git/branches.ts'
import { findTrailers } from '../git/history.ts'
import { resolveCommit } from '../git/revisions.ts'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import { mergeOf } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { tellTask } from '../tasks/rows.ts'
import { hasLanded, isTakenOver } from '../tasks/state.ts'
import { releaseWorktree } from '../workspace/worktrees.ts'
import { type Landing, TRAILER } from './stack.ts'
import { timeWorked } from './time-worked.ts'

/** The branch is the truth. It is ahead of the rows after a crash in mid-landing, or a commit by hand. */
export async function reconcileHead(
  tools: Tools<'store' | 'home'>,
  runId: string,
): Promise<RunRow> {
  const { store } = tools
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
    if (task?.runId === runId && !hasLanded(task) && from) landings.push({ task, from, commit })
  }
  if (landings.at(-1)?.commit !== actual)
    recordEvent(store, run, `${run.branch} was moved from outside Downbeat.`)
  return recordLandings(tools, runId, landings, actual)
}

export function recordLandings(
  tools: Tools<'store' | 'home'>,
  runId: string,
  landings: readonly Landing[],
  head: string,
): RunRow {
  const { store } = tools
  return store.atomically(() => {
    for (const { task, from, commit } of landings) {
      const landed = tellTask(store, task.id, {
        type: 'landed',
        change: { from, commit },
        workedMs: timeWorked(store, task),
      })
      if (!isTakenOver(landed)) releaseWorktree(tools, runId, task.id)
      const merged = mergeOf(task)
      // The run's own changes are now those since the commit that it took in.
      if (merged) store.runs.patch(runId, ({ base }) => ({ base: { ...base, commit: merged } }))
    }
    return store.runs.patch(runId, { head })
  })
}
