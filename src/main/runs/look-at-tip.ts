import { runIsHalted } from '../capacity/halts.ts'
import { refreshOutlook } from '../delivery/target/outlook.ts'
import { reconcileHead } from '../landing/head.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { canGoOn, type RunRows } from './run-rows.ts'

/** Also in a pause, during which a person may skip all that is left. */
export function isDueForLook(rows: RunRows): boolean {
  const { tipSeen, noticedTip, paused, cancelled, replan, delivery } = rows.run
  if (cancelled || replan || delivery?.state === 'working') return false
  return canGoOn(rows) ? noticedTip !== null && !paused : !tipSeen
}

/** The last thing before a run ends: someone may have moved its branch since the last landing. */
export async function lookAtTip(
  tools: Tools<'store' | 'engine' | 'home' | 'checks'>,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const halted = (): boolean => runIsHalted(store.runs.require(runId))
  const head = await reconcileHead(tools, runId, { signal, halted })
  if (head.kind === 'agreed') {
    await refreshOutlook(store, runId)
    store.runs.patch(runId, { tipSeen: true })
  }
  if (head.kind === 'refused') reportTrouble(store, runId, head.trouble)
  const { paused, branch } = store.runs.require(runId)
  if (head.kind === 'halted' && paused) {
    reportTrouble(store, runId, {
      title: `${branch} was moved from outside Downbeat.`,
      detail: 'The run ends once that commit has passed the checks. Resume to run them.',
      checkId: null,
    })
  }
}
