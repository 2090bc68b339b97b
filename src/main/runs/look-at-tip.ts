import { runIsHalted } from '../capacity/halts.ts'
import { reconcileHead } from '../landing/head.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'

/** The last thing before a run ends: someone may have moved its branch since the last landing. */
export async function lookAtTip(tools: Tools, runId: string, signal: AbortSignal): Promise<void> {
  const { store } = tools
  const halted = (): boolean => runIsHalted(store.runs.require(runId))
  const head = await reconcileHead(tools, runId, { signal, halted })
  if (head.kind === 'agreed') store.runs.patch(runId, { tipSeen: true })
  if (head.kind === 'refused') reportTrouble(store, runId, head.trouble)
}
