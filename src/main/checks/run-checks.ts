import { randomUUID } from 'node:crypto'
import type { Tools } from '../store/tools.ts'
import { until } from '../capacity/halts.ts'
import { requestSlot } from '../capacity/slots.ts'
import { releaseWorktree, resetWorktree } from '../workspace/worktrees.ts'
import { type Bench, execute, type Judgement } from './execute.ts'
import { hasPassed, recordPass } from './cache.ts'
import { setUp } from './set-up.ts'

/** Runs the commands, up to the first that fails, on a worktree that holds `tree`. */
export async function runChecks(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  tree: string,
  commands: readonly string[],
): Promise<Judgement> {
  const prepared = await setUp(tools, bench, tree)
  if (prepared.kind !== 'passed') return prepared
  return inCheckSlot(tools, bench, async () => {
    for (const command of commands) {
      const judgement = await execute(tools, bench, command)
      if (judgement.kind !== 'passed') return judgement
    }
    return { kind: 'passed' }
  })
}

/** Checks have a cap of their own, because suites share databases, ports and cores. */
export async function inCheckSlot<Result>(
  { store }: Tools<'store'>,
  { run, signal, halted }: Bench,
  work: () => Promise<Result>,
): Promise<Result> {
  const { id } = requestSlot(store, run.id, randomUUID(), null)
  try {
    await until(store, () => halted() || store.slots.require(id).granted, signal)
    return await work()
  } finally {
    // A closing app leaves its checks running, and whoever takes up the run clears their slots.
    if (!signal.aborted) store.slots.remove(id)
  }
}

/** Lends a worktree that holds exactly `commit`. */
export async function onCommit<Result>(
  tools: Tools<'store' | 'home'>,
  bench: Omit<Bench, 'worktree'>,
  commit: string,
  work: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const user = `${bench.run.id}/borrowed/${randomUUID()}`
  try {
    return await work({ ...bench, worktree: await resetWorktree(tools, bench.run, user, commit) })
  } finally {
    if (!bench.signal.aborted) releaseWorktree(tools, bench.run.id, user)
  }
}

/** Runs the full checks on a commit, unless its tree has passed them already. */
export async function checkCommit(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Omit<Bench, 'worktree'>,
  { commit, tree }: { commit: string; tree: string },
): Promise<Judgement> {
  const { checks } = bench.run.commands
  if (checks.length === 0 || hasPassed(tools.store, bench.run, tree, checks))
    return { kind: 'passed' }
  const judgement = await onCommit(tools, bench, commit, (lent) =>
    runChecks(tools, lent, tree, checks),
  )
  if (judgement.kind === 'passed') recordPass(tools.store, bench.run, tree, checks)
  return judgement
}
