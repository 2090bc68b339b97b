import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { act, type Backend, decide } from '../backend.ts'

/** Each only records the request. The outcome arrives in the run's row. */
export function closingHandlers(backend: Backend): Handlers<'run.deliver' | 'run.report'> {
  const { store } = backend
  return {
    'run.deliver': ({ runId, method }) =>
      act(backend, runId, 'deliver', (run) => {
        store.runs.patch(runId, {
          trouble: null,
          paused: false,
          delivery: { method, state: 'working', message: '', url: null, head: run.head },
        })
        return `Asked for a ${method.replace('-', ' ')}.`
      }),

    'run.report': ({ runId }) =>
      decide(backend, runId, (run) => {
        if (run.head === run.base.commit) throw new InputError('Nothing has landed yet.')
        if (run.report?.state === 'working') throw new InputError('The report is being written.')
        store.runs.patch(runId, {
          report: { state: 'working', id: randomUUID() },
          reportedHead: run.head,
        })
        return 'Asked for a closing report.'
      }),
  }
}
