import { z } from 'zod'
import type { Run } from '../../engine/run.ts'
import { conductorState } from '../../planning/conductor-state.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { releaseWorktree } from '../../workspace/worktrees.ts'

export const plannerOwner = (runId: string): string => `${runId}/planner`

export const isReplanning = ({ replan, approved, approvedAt }: RunRow): boolean =>
  replan !== null || (approved === null && approvedAt !== null)

const refineAnswer = z.object({ action: z.literal('refine') })

/** From the moment that a person asks, though nothing may be driving the run yet. */
export const isRefining = ({ state, received }: Run): boolean =>
  state === 'refine' || (state === 'review' && refineAnswer.safeParse(received?.payload).success)

/** Goes back to review. While the planner is still at work this does nothing, and a later tick asks again. */
export function stopRefining(tools: Tools<'store' | 'engine' | 'home'>, runId: string): void {
  const { store, engine } = tools
  const conductor = engine.run(runId)
  if (!conductor || conductor.status === 'running' || conductor.received) return
  // The refinement may have ended by itself meanwhile.
  if (isRefining(conductor) && !engine.reenter(runId, 'review', undefined, 'Downbeat').ok) return
  releaseWorktree(tools, runId, plannerOwner(runId))
  store.runs.patch(runId, { stopRefining: false })
}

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
    stopRefining: false,
    refineFailure: null,
  })
}
