import { describeOutlook, type Outlook } from '../../../shared/views/outlook.ts'
import type { Delivery } from '../../../shared/views/run.ts'
import type { RunRow } from '../../store/rows/run.ts'

/** The last outlook, unless more has landed since. */
export function outlookOf({ outlook, head }: Pick<RunRow, 'outlook' | 'head'>): Outlook | null {
  if (outlook?.head !== head) return null
  const { head: _, key: _key, tip: _tip, skimmed: _skimmed, clues: _clues, ...shown } = outlook
  return shown
}

/** The last attempt at a delivery, as far as git still bears it out, or the merge that git shows. */
export function deliveryOf(run: RunRow): Delivery | null {
  const { delivery, head } = run
  const outlook = outlookOf(run)
  if (delivery?.state === 'working' || !outlook) return delivery
  const isMerge = delivery?.state === 'delivered' && delivery.method !== 'pull-request'
  if (outlook.state === 'open') {
    if (isMerge && (delivery.head === head || !outlook.delivered || outlook.reverts.length > 0))
      return null
    return delivery?.needsUpdate && !outlook.behind ? null : delivery
  }
  if (outlook.state !== 'merged') return delivery

  const { commit: made, into = outlook.target } = run.delivered.at(-1) ?? {}
  // A merge into another run's branch travels on with that run, and its message is then out of date.
  const isThatOne =
    isMerge && into === outlook.target && (made === outlook.delivered?.commit || !made)
  if (delivery?.head === head && (isThatOne || !isMerge)) return delivery
  const message = describeOutlook(outlook, run.base.branch)
  return {
    method: outlook.delivered?.method ?? 'merge',
    state: 'delivered',
    message,
    url: null,
    head,
  }
}

/** Where git cannot say, as when the branch that it went into is gone, the last delivery does. */
export function isMerged(run: Pick<RunRow, 'outlook' | 'head' | 'delivery'>): boolean {
  const { delivery, head } = run
  const state = outlookOf(run)?.state
  if (state === 'open' || state === 'merged') return state === 'merged'
  return (
    delivery?.state === 'delivered' && delivery.method !== 'pull-request' && delivery.head === head
  )
}
