import { existsSync } from 'node:fs'
import { pushRefs } from '../git/remote-branch.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { activityId, refsOf } from './dispatch.ts'
import { endMirror } from './mirror.ts'
import { withServer } from './server.ts'

/** A person who has paused or cancelled is waiting for this. */
const PATIENCE_MS = 15_000

/**
 * Ends a dispatch: its job, unless that has ended, and its refs. If the refs cannot be removed the
 * row stays, and is tried again after the run's next check, and when it is taken up or deleted.
 */
export async function withdraw(
  tools: Tools<'store' | 'home' | 'env'>,
  id: string,
  { hasEnded, signal: closing }: { hasEnded: boolean; signal: AbortSignal },
): Promise<void> {
  const { store } = tools
  endMirror(tools, id)
  const row = store.dispatches.patch(id, { over: true, hindrance: null })
  const { repo } = store.runs.require(row.runId)
  if (row.pushed === 'no' || row.remote === null || !existsSync(repo.root))
    return store.dispatches.remove(id)

  const env = await tools.env
  const signal = AbortSignal.any([closing, AbortSignal.timeout(PATIENCE_MS)])
  const refs = { [`${refsOf(row)}/commit`]: null, [`${refsOf(row)}/base`]: null }
  const [removal] = await Promise.allSettled([
    pushRefs(repo, row.remote, refs, { env, signal }),
    // A job that cannot be reached finds its refs gone, and so does nothing.
    hasEnded ||
      withServer(tools, row.temporal, signal, (server) => server.withdraw(activityId(row))),
  ])
  closing.throwIfAborted()
  if (removal.status === 'fulfilled' && removal.value.kind === 'pushed')
    return store.dispatches.remove(id)
  const text = `The refs under ${refsOf(row)} could not be removed from ${row.remote}. That is tried again later.`
  if (!store.events.of(row.runId).some((said) => said.text === text)) recordEvent(store, row, text)
}
