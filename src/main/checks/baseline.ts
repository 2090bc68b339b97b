import { treeOf } from '../git/revisions.ts'
import type { CommandFailure } from '../store/rows/run.ts'
import { recordEvent } from '../store/history.ts'
import type { Fleet } from '../store/tools.ts'
import { runIsHalted } from '../capacity/halts.ts'
import { type Bench, describeFailure, execute } from './execute.ts'
import { isProved, recordProof } from './cache.ts'
import { inCheckSlot, onCommit } from './run-checks.ts'
import { setUp } from './set-up.ts'

/** Proves set-up and checks on the base commit, so that no agent is blamed for what was broken. */
export async function proveBaseline(
  fleet: Fleet,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = fleet
  const run = store.runs.require(runId)
  const { setup, checks, quickChecks } = run.commands
  const commands = [...new Set([...checks, ...quickChecks])]
  const tree = await treeOf(run.repo, run.base.commit)
  const halted = (): boolean => runIsHalted(store.runs.require(runId))

  const failures =
    setup.length + commands.length === 0 || isProved(store, run, tree, commands)
      ? []
      : await onCommit(
          fleet,
          { run, stage: 'base', tasks: [], signal, halted },
          run.base.commit,
          (bench) => everyFailure(fleet, bench, tree, commands),
        )
  if (!failures) return
  store.atomically(() => {
    if (failures.length === 0) recordProof(store, run, tree, commands)
    for (const failure of failures)
      recordEvent(store, run, `${describeFailure(failure)} on the base commit.`)
    store.runs.patch(runId, {
      baseline: failures.length > 0 ? 'failed' : 'passed',
      baselineFailures: failures,
    })
  })
}

/** Goes on past a failure, so that the conductor decides once. Null if it was halted. */
async function everyFailure(
  fleet: Fleet,
  bench: Bench,
  tree: string,
  commands: string[],
): Promise<CommandFailure[] | null> {
  const prepared = await setUp(fleet, bench, tree)
  if (prepared.kind !== 'passed') return prepared.kind === 'failed' ? [prepared.failure] : null
  return inCheckSlot(fleet, bench, async () => {
    const failures = []
    for (const command of commands) {
      const judgement = await execute(fleet, bench, command)
      if (judgement.kind === 'halted') return null
      if (judgement.kind === 'failed') failures.push(judgement.failure)
    }
    return failures
  })
}
