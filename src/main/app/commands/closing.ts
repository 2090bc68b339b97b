import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { ownMessageOf, proposeMessages } from '../../delivery/describe.ts'
import { act, type Backend, decide, requireRun } from '../backend.ts'

/** Each only records the request. The outcome arrives in the run's row. */
export function closingHandlers(
  backend: Backend,
): Handlers<'run.deliver' | 'run.message' | 'run.report'> {
  const { store } = backend
  return {
    'run.deliver': ({ runId, method, message }) =>
      act(backend, runId, 'deliver', (run) => {
        if (typeof message === 'string' && method === 'pull-request')
          throw new InputError('A pull request makes no commit, so it takes no message.')
        store.runs.patch(runId, {
          ownMessage: message === undefined ? ownMessageOf(run) : asMessage(message),
          trouble: null,
          paused: false,
          delivery: { method, state: 'working', message: '', url: null, head: run.head },
        })
        return `Asked for a ${method.replace('-', ' ')}.`
      }),

    async 'run.message'({ runId }) {
      const run = requireRun(backend, runId)
      return { ...(await proposeMessages(backend, run)), own: ownMessageOf(run) ?? null }
    },

    'run.report': ({ runId }) =>
      decide(backend, runId, (run) => {
        if (run.head === run.base.commit) throw new InputError('Nothing has landed yet.')
        if (run.report?.state === 'working') throw new InputError('The report is being written.')
        const earlier = run.report?.state === 'ready' ? run.report : undefined
        store.runs.patch(runId, {
          report: { state: 'working', id: randomUUID(), earlier },
          reportedHead: run.head,
        })
        return 'Asked for a closing report.'
      }),
  }
}

function asMessage(typed: string | null): string | undefined {
  if (typed === null) return undefined
  const text = typed.replaceAll('\0', '').replace(/\r\n?/g, '\n').trim()
  if (text === '') throw new InputError('The commit message is empty. Nothing was delivered.')
  return text
}
