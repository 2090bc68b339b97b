import type { Control } from '../process/control.ts'
import type { CommandFailure, RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { describeFailure } from './execute.ts'

/**
 * Whether a change is to blame for a failure. The run's head passed these commands when it landed,
 * so if it fails them now, the environment is at fault and the run pauses.
 */
export async function changeIsToBlame(
  tools: Tools<'store' | 'checks'>,
  runId: string,
  { failure, commands }: { failure: CommandFailure; commands: readonly string[] },
  control: Control,
): Promise<boolean> {
  const run = tools.store.runs.require(runId)

  const upToFailure = failure.setup ? [] : commands.slice(0, commands.indexOf(failure.command) + 1)
  const head = await tools.checks.run(
    { key: `${runId} head ${failure.checkId}`, commit: run.head, commands: upToFailure },
    { ...control, run, stage: 'head', tasks: [] },
  )
  if (head.kind === 'failed') blameEnvironment(tools.store, run, head.failure)
  return head.kind === 'passed'
}

export function blameEnvironment(store: Store, run: RunRow, failure: CommandFailure): void {
  const where = failure.worker ? ` of the worker ${failure.worker}` : ''
  reportTrouble(store, run.id, {
    title: `${describeFailure(failure)} on the run's own branch.`,
    detail: `No task is to blame, so none has lost an attempt. Mend the environment${where}, then resume.`,
    checkId: failure.checkId,
  })
}
