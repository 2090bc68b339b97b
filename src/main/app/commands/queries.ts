import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { searchFor } from '../../../shared/search.ts'
import { hasEnded } from '../../../shared/views/run.ts'
import { readPrompt } from '../../agents/call/call-files.ts'
import {
  readTranscript,
  searchTranscript,
  transcriptPath,
} from '../../agents/transcript/transcript.ts'
import { outputOf } from '../../checks/execute.ts'
import { readRunRows } from '../../runs/run-rows.ts'
import { jobFolder } from '../../store/places.ts'
import { type Backend, requireRun, requireTask } from '../backend.ts'
import { filesView } from '../views/files.ts'
import { historyOf } from '../views/history.ts'
import { planView } from '../views/plan.ts'
import { recordOf } from '../views/record.ts'
import { reportView } from '../views/report.ts'
import { runView } from '../views/run.ts'
import { noSuchRun, requireSummary } from '../views/summary.ts'
import { taskDetail } from '../views/tasks.ts'
import { compareRun } from './targets.ts'

type Name =
  | `run.${'find' | 'search' | 'get' | 'plan' | 'files' | 'spec' | 'history' | 'export'}`
  | `call.${'transcript' | 'search' | 'prompt' | 'log'}`
  | 'report.get'
  | 'task.get'
  | 'check.output'

export function queryHandlers(backend: Backend): Handlers<Name> {
  const { store } = backend
  const known = (runId: string): string => requireRun(backend, runId).id
  // The path comes from a row, and never from the caller's text.
  const folderOf = (callId: string): string => {
    const call = store.calls.get(callId)
    if (!call) throw new InputError('That call is no longer recorded.')
    return jobFolder(backend, call)
  }
  return {
    'run.find'({ prefix }) {
      const [runId, ...others] = [...store.index.revisions().keys()].filter(
        (id) => prefix !== '' && id.startsWith(prefix),
      )
      if (runId === undefined) throw noSuchRun(prefix)
      if (others.length > 0)
        throw new InputError(
          `"${prefix}" could be ${[runId, ...others].join(', ')}. Give more of the id.`,
        )
      return { runId }
    },
    'run.search'({ query }) {
      const { matches } = searchFor(query)
      return store.runs
        .all()
        .filter(({ id, title, branch, repo }) =>
          matches(id, title, branch, repo.root, store.index.spec(id)),
        )
        .map(({ id }) => id)
    },
    async 'run.get'({ runId }) {
      if (hasEnded(requireSummary(store, runId).status)) await compareRun(backend, runId)
      return runView(backend, runId, backend.driver.diskFault)
    },
    'run.plan': ({ runId }) => planView(backend, known(runId)),
    'run.files': ({ runId }) => filesView(requireRun(backend, runId)),
    'run.spec': ({ runId }) => store.index.spec(known(runId)),
    'run.history': ({ runId }) => historyOf(backend, known(runId)),
    'run.export': ({ runId }) => recordOf(backend, known(runId)),
    'report.get': ({ runId }) => reportView(backend, readRunRows(store, known(runId))),
    'task.get': (place) => taskDetail(backend, requireTask(backend, place)),

    'call.transcript': ({ callId, query }) => readTranscript(folderOf(callId), query),
    'call.search': ({ callId, text }) => searchTranscript(folderOf(callId), text),
    'call.prompt': async ({ callId }) => (await readPrompt(folderOf(callId))) ?? '',
    'call.log': ({ callId }) => transcriptPath(folderOf(callId)),
    'check.output'({ checkId }) {
      if (!store.checks.get(checkId)) throw new InputError('That check is no longer recorded.')
      return outputOf(backend, checkId)
    },
  }
}
