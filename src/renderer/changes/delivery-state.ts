import type { Delivery, RunView } from '../../shared/views/run.ts'

interface DeliveryState {
  /** The last attempt, unless more has landed since. */
  current: Delivery | null
  merged: boolean
  /** The branch that a merge would go into, if there is one. */
  target: string | null
}

export function deliveryState({
  delivery,
  head,
  base,
  outlook,
  pullRequest,
}: RunView): DeliveryState {
  const current = delivery?.head === head || delivery?.state === 'working' ? delivery : null
  const isOnForge = pullRequest?.state === 'merged' && !outlook?.reverts.length
  return {
    current,
    merged:
      outlook?.state === 'merged' ||
      (current?.state === 'delivered' && (current.method !== 'pull-request' || isOnForge)),
    target: outlook?.target ?? base.branch,
  }
}
