import { randomUUID } from 'node:crypto'
import { until } from '../capacity/halts.ts'
import { requestSlot } from '../capacity/slots.ts'
import type { Asker } from '../store/check-runner.ts'
import type { Tools } from '../store/tools.ts'
import { borrower, releaseWorktree, resetWorktree } from '../workspace/worktrees.ts'
import type { Bench } from './execute.ts'

/** Checks have a cap of their own, because suites share databases, ports and cores. */
export async function inCheckSlot<Result>(
  { store }: Tools<'store'>,
  { run, signal, halted }: Asker,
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

/** Lends one of the checks' own worktrees, holding `commit` and no leftover. */
export async function onCommit<Result>(
  tools: Tools<'store' | 'home'>,
  asker: Asker,
  commit: string,
  work: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const user = borrower(asker.run.id)
  try {
    return await work({ ...asker, worktree: await resetWorktree(tools, asker.run, user, commit) })
  } finally {
    if (!asker.signal.aborted) releaseWorktree(tools, asker.run.id, user)
  }
}

/** For a check that is at work already, and so waits for no slot or worktree. */
export async function onOwnBench<Result>(
  tools: Tools<'store' | 'home'>,
  { run, signal }: Asker,
  user: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { store } = tools
  const { id } = store.slots.put({ ...requestSlot(store, run.id, user, null), granted: true })
  try {
    return await work()
  } finally {
    if (!signal.aborted) {
      releaseWorktree(tools, run.id, user)
      store.slots.remove(id)
    }
  }
}
