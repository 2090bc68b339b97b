import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { hasEnded } from '../../../shared/views/run.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { type Backend, decide } from '../backend.ts'
import { requireSummary } from '../views/summary.ts'

/** Each only records the request. The outcome arrives in the run's row. */
export function closingHandlers(backend: Backend): Handlers<'run.deliver' | 'run.report'> {
  const { store } = backend
  return {
    'run.deliver': ({ runId, method }) =>
      decide(backend, runId, (run) => {
        requireWork(run)
        if (!hasEnded(requireSummary(store, runId).status))
          throw new InputError('The run is still at work. Let it end, or cancel it, first.')
        if (run.delivery?.state === 'working') throw new InputError('A delivery is under way.')
        store.runs.patch(runId, {
          trouble: null,
          paused: false,
          delivery: { method, state: 'working', message: '', url: null, head: run.head },
        })
        return `Asked for a ${method.replace('-', ' ')}.`
      }),

    'run.report': ({ runId }) =>
      decide(backend, runId, (run) => {
        requireWork(run)
        if (run.report?.state === 'working') throw new InputError('The report is being written.')
        store.runs.patch(runId, {
          report: { state: 'working', id: randomUUID() },
          reportedHead: run.head,
        })
        return 'Asked for a closing report.'
      }),
  }
}

function requireWork(run: RunRow): void {
  if (run.head === run.base.commit) throw new InputError('Nothing has landed yet.')
}
