import { replyToThread } from '../../forge/reply-to-thread.ts'
import { ForgeError, type Gh } from '../../forge/run-gh.ts'
import { recordEvent } from '../../store/history.ts'
import type { Store } from '../../store/store.ts'

/** Call it once the run's head is pushed. A reply holds nothing that a model wrote. */
export async function replyToThreads(context: Gh, store: Store, runId: string): Promise<boolean> {
  const { url, seen, replied } = store.pullRequests.require(runId)
  let hasReplied = false
  for (const task of store.tasks.of(runId)) {
    const { origin, state } = task
    if (origin.kind !== 'thread' || state.is !== 'landed' || replied.includes(task.id)) continue
    const thread = seen?.threads.find(({ id }) => id === origin.id)
    if (!thread || !state.change) continue
    const body = `Addressed in ${state.change.commit}.`
    let said = 'Replied to its thread on the pull request.'
    try {
      // It is there already if the app died before it could record that.
      if (!thread.comments.some(({ text }) => text === body))
        await replyToThread(context, url, { thread: thread.id, body })
    } catch (error) {
      if (!(error instanceof ForgeError) || error.kind !== 'refused') throw error
      said = `GitHub took no reply to its thread. ${error.message}`
    }
    hasReplied = true
    store.atomically(() => {
      store.pullRequests.patch(runId, (row) => ({ replied: [...row.replied, task.id] }))
      recordEvent(store, task, said)
    })
  }
  return hasReplied
}
