import { isMergedOnForge } from '../../shared/views/run-status.ts'
import type { Delivery, RunView } from '../../shared/views/run.ts'

interface DeliveryState {
  /** The last attempt, unless more has landed since. */
  current: Delivery | null
  merged: boolean
  /** The branch that a merge would go into, if there is one. */
  target: string | null
}

export function deliveryState(run: RunView): DeliveryState {
  const { delivery, head, base, outlook } = run
  const current = delivery?.head === head || delivery?.state === 'working' ? delivery : null
  return {
    current,
    merged:
      outlook?.state === 'merged' ||
      (current?.state === 'delivered' && current.method !== 'pull-request') ||
      isMergedOnForge(run),
    target: outlook?.target ?? base.branch,
  }
}
