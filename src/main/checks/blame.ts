import { treeOf } from '../git/revisions.ts'
import type { CommandFailure, RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { recordEvent } from '../store/history.ts'
import type { Fleet } from '../store/tools.ts'
import type { Control } from '../capacity/halts.ts'
import { describeFailure } from './execute.ts'
import { onCommit, runChecks } from './run-checks.ts'

/**
 * Whether a change is to blame for a failure. The run's head passed these commands when it landed,
 * so if it fails them now, the environment is at fault and the run pauses.
 */
export async function changeIsToBlame(
  fleet: Fleet,
  runId: string,
  { failure, commands }: { failure: CommandFailure; commands: readonly string[] },
  control: Control,
): Promise<boolean> {
  const run = fleet.store.runs.require(runId)
  const tree = await treeOf(run.repo, run.head)
  const upToFailure = failure.setup ? [] : commands.slice(0, commands.indexOf(failure.command) + 1)
  const head = await onCommit(
    fleet,
    { ...control, run, stage: 'head', tasks: [] },
    run.head,
    (bench) => {
      if (failure.setup) fleet.store.worktrees.patch(bench.worktree.id, { setUpFor: null })
      return runChecks(fleet, bench, tree, upToFailure)
    },
  )
  if (head.kind === 'failed') blameEnvironment(fleet.store, run, head.failure)
  return head.kind === 'passed'
}

export function blameEnvironment(store: Store, run: RunRow, failure: CommandFailure): void {
  reportTrouble(store, run.id, {
    title: `${describeFailure(failure)} on the run's own branch.`,
    detail: 'No task is to blame, so none has lost an attempt. Mend the environment, then resume.',
    checkId: failure.checkId,
  })
}

export function reportTrouble(
  store: Store,
  runId: string,
  trouble: NonNullable<RunRow['trouble']>,
): void {
  store.atomically(() => {
    if (store.runs.require(runId).trouble) return
    store.runs.patch(runId, { trouble })
    recordEvent(store, { runId }, `Paused: ${trouble.title} ${trouble.detail}`)
  })
}
