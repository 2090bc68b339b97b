import { tipOf } from '../landing/head.ts'
import { noticeTip } from '../landing/notice-tip.ts'
import type { Tools } from '../store/tools.ts'
import { refreshSummary } from './views/summary.ts'

/** Notices a revert or a reset on the branch of a run at rest. One at work has a driver to do so. */
export async function lookAtBranch(tools: Tools<'store' | 'engine'>, runId: string): Promise<void> {
  const { store } = tools
  const run = store.runs.get(runId)
  if (!run || run.approvedAt === null || run.movingTo || !store.index.get(runId)?.settled) return
  const tip = await tipOf(run)
  if (tip === null || !(await noticeTip(store, run, tip))) return
  store.atomically(() => {
    const summary = store.index.get(runId)
    if (summary) refreshSummary(tools, runId, summary.settled)
  })
}
