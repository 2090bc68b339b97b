import { treeOf } from '../git/revisions.ts'
import type { CommandFailure } from '../store/rows/run.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { runIsHalted } from '../capacity/halts.ts'
import { type Bench, describeFailure, execute } from './execute.ts'
import { hasPassed, recordPass } from './cache.ts'
import { inCheckSlot, onCommit } from './run-checks.ts'
import { setUp } from './set-up.ts'

/**
 * Proves set-up and checks where the run starts, so that no agent is blamed for what was broken.
 * That is the head: the base commit, or the landed work that a re-plan's version builds on.
 */
export async function checkBaseline(
  tools: Tools<'store' | 'home' | 'env'>,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const run = store.runs.require(runId)
  const { setup, checks, quickChecks } = run.commands
  const commands = [...new Set([...checks, ...quickChecks])]
  const tree = await treeOf(run.repo, run.head)
  const halted = (): boolean => runIsHalted(store.runs.require(runId))

  const failures =
    setup.length + commands.length === 0 || hasPassed(store, run, tree, commands)
      ? []
      : await onCommit(
          tools,
          { run, stage: 'base', tasks: [], signal, halted },
          run.head,
          (bench) => everyFailure(tools, bench, tree, commands),
        )
  if (!failures) return
  store.atomically(() => {
    if (failures.length === 0) recordPass(store, run, tree, commands)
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
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  tree: string,
  commands: string[],
): Promise<CommandFailure[] | null> {
  const prepared = await setUp(tools, bench, tree)
  if (prepared.kind !== 'passed') return prepared.kind === 'failed' ? [prepared.failure] : null
  return inCheckSlot(tools, bench, async () => {
    const failures = []
    for (const command of commands) {
      const judgement = await execute(tools, bench, command)
      if (judgement.kind === 'halted') return null
      if (judgement.kind === 'failed') failures.push(judgement.failure)
    }
    return failures
  })
}
