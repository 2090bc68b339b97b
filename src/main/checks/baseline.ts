import { runIsHalted } from '../capacity/halts.ts'
import { treeOf } from '../git/revisions.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { passOf, recordPass } from './cache.ts'
import { describeFailure } from './execute.ts'

/**
 * Proves set-up and checks where the run starts, so that no agent is blamed for what was broken.
 * That is the head: the base commit, or the landed work that a re-plan's version builds on.
 */
export async function checkBaseline(
  tools: Tools<'store' | 'checks'>,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const run = store.runs.require(runId)
  const { setup, checks, quickChecks } = run.commands
  const commands = [...new Set([...checks, ...quickChecks])]
  const tree = await treeOf(run.repo, run.head)
  const halted = (): boolean => runIsHalted(store.runs.require(runId))

  const isKnown = setup.length + commands.length === 0 || passOf(store, run, tree, commands)
  const result = isKnown
    ? null
    : await tools.checks.run(
        { key: `${runId} base`, commit: run.head, commands, exhaustive: true },
        { run, stage: 'base', tasks: [], signal, halted },
      )
  if (result?.kind === 'halted') return
  // All of them, so that the conductor decides once.
  const failures = result?.kind === 'failed' ? [result.failure, ...(result.more ?? [])] : []
  store.atomically(() => {
    if (result?.kind === 'passed') recordPass(store, run, tree, commands, result.rewritten)
    for (const failure of failures)
      recordEvent(store, run, `${describeFailure(failure)} on the base commit.`)
    store.runs.patch(runId, {
      baseline: failures.length > 0 ? 'failed' : 'passed',
      baselineFailures: failures,
    })
  })
}
