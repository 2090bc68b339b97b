import { conductorState } from '../../planning/conductor-state.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { releaseWorktree } from '../../workspace/worktrees.ts'

export const plannerOwner = (runId: string): string => `${runId}/planner`

export const isReplanning = ({ replan, approved, approvedAt }: RunRow): boolean =>
  replan !== null || (approved === null && approvedAt !== null)

/**
 * Puts the run back as it was before its re-plan. Its tasks were only suspended, so they go on by
 * themselves. While the planner is still at work this does nothing, and a later tick asks again.
 */
export function keepPlan(tools: Tools<'store' | 'engine' | 'home'>, run: RunRow): void {
  const { store, engine } = tools
  const { id } = run
  const hasBegun = run.approved === null
  if (hasBegun && !engine.reenter(id, 'keepPlan', { wavePlanId: id }, 'Downbeat').ok) return
  releaseWorktree(tools, id, plannerOwner(id))
  store.runs.patch(id, {
    approved: conductorState(tools, id).approved,
    paused: run.paused || run.pausedBeforeReplan,
    replan: null,
    keepPlan: false,
    refineFailure: null,
  })
}
