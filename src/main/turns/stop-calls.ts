import { stop } from '../process/supervisor.ts'
import { jobFolder } from '../store/places.ts'
import type { Tools } from '../store/tools.ts'

/** Ends the calls that nobody will follow any more: one owner's, or the whole run's. */
export async function stopCalls(
  tools: Tools<'store' | 'home'>,
  runId: string,
  owner?: string,
): Promise<void> {
  const { calls } = tools.store
  const live = calls
    .of(runId)
    .filter((call) => call.endedAt === null && (owner ?? call.owner) === call.owner)
  await Promise.all(
    live.map(async (call) => {
      await stop(jobFolder(tools, call))
      calls.patch(call.id, { verdict: 'cancelled', endedAt: tools.store.now() })
    }),
  )
}
