import type { Worktree } from '../workspace/worktree.ts'
import { existsSync } from 'node:fs'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { describeFailure, execute } from './execute.ts'

/** Ends what commands started outside a worktree, before it is set up afresh or deleted. A failure is only told. */
export async function tearDown(
  tools: Tools<'store' | 'home' | 'env'>,
  run: RunRow,
  worktree: Worktree,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  if (!store.worktrees.require(worktree.id).needsTeardown) return
  const bench = {
    run,
    worktree,
    signal,
    stage: 'teardown' as const,
    tasks: [],
    halted: () => false,
  }
  for (const command of existsSync(worktree.path) ? run.commands.teardown : []) {
    const judgement = await execute(tools, bench, command)
    if (judgement.kind === 'failed')
      recordEvent(
        store,
        run,
        `${describeFailure(judgement.failure)} while tearing down slot ${worktree.id}, so what it was to end may still be there.`,
      )
  }
  store.worktrees.patch(worktree.id, { needsTeardown: false })
}
