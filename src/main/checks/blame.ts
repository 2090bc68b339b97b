import type { Control } from '../capacity/halts.ts'
import { treeOf } from '../git/revisions.ts'
import type { CommandFailure, RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { describeFailure } from './execute.ts'
import { onCommit, runChecks } from './run-checks.ts'

/**
 * Whether a change is to blame for a failure. The run's head passed these commands when it landed,
 * so if it fails them now, the environment is at fault and the run pauses.
 */
export async function changeIsToBlame(
  tools: Tools<'store' | 'home' | 'env'>,
  runId: string,
  { failure, commands }: { failure: CommandFailure; commands: readonly string[] },
  control: Control,
): Promise<boolean> {
  const run = tools.store.runs.require(runId)
  const tree = await treeOf(run.repo, run.head)
  const upToFailure = failure.setup ? [] : commands.slice(0, commands.indexOf(failure.command) + 1)
  const head = await onCommit(
    tools,
    { ...control, run, stage: 'head', tasks: [] },
    run.head,
    (bench) => {
      if (failure.setup) tools.store.worktrees.patch(bench.worktree.id, { setUpFor: null })
      return runChecks(tools, bench, tree, upToFailure)
    },
  )
  if (head.kind === 'failed') blameEnvironment(tools.store, run, head.failure)
  return head.kind === 'passed'
}

export function blameEnvironment(store: Store, run: RunRow, failure: CommandFailure): void {
  reportTrouble(store, run.id, {
    title: `${describeFailure(failure)} on the run's own branch.`,
    detail: 'No task is to blame, so none has lost an attempt. Mend the environment, then resume.',
    checkId: failure.checkId,
  })
}
