import type { RunView } from '../../shared/views/run.ts'
import type { App } from './app.ts'
import type { Backend } from './backend.ts'
import type { Publisher } from './publisher.ts'
import { runView } from './views/run.ts'
import { requireSummary } from './views/summary.ts'

/** Reports each change of a run until it has settled, whichever process drives it. */
export function follow(
  backend: Backend,
  publisher: Publisher,
  runId: string,
  { signal, onChange, until = () => true }: NonNullable<Parameters<App['follow']>[1]>,
): Promise<RunView> {
  const { promise, resolve, reject } = Promise.withResolvers<RunView>()
  const stopped = AbortSignal.any([backend.closing, ...(signal ? [signal] : [])])
  const look = (): void => {
    try {
      stopped.throwIfAborted()
      const { diskFault } = backend.driver
      if (!onChange && !diskFault && !requireSummary(backend.store, runId).settled) return
      const run = runView(backend, runId, diskFault)
      onChange?.(run)
      if (run.settled && until(run)) resolve(run)
    } catch (error) {
      reject(error)
    }
  }
  const unsubscribe = publisher.subscribe(({ runs, removed }) => {
    if (removed.includes(runId) || runs.some(({ id }) => id === runId)) look()
  })
  stopped.addEventListener('abort', look)
  look()
  return promise.finally(() => {
    unsubscribe()
    stopped.removeEventListener('abort', look)
  })
}
