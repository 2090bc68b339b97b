import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { parseOpening, widen } from '../../../shared/sandbox.ts'
import { splitAgent } from '../../../shared/settings.ts'
import type { TaskAction } from '../../../shared/views/task.ts'
import { readSessionId, resumeCommand } from '../../agents/call/session.ts'
import { stop } from '../../process/supervisor.ts'
import { jobFolder } from '../../store/places.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { type CallRow, roleOf } from '../../store/rows/work.ts'
import { relayNow } from '../../tasks/agent/conversation.ts'
import { decideOnTask, tellTask } from '../../tasks/rows.ts'
import type { Decision } from '../../tasks/step/events.ts'
import { requireAllowable } from '../../workspace/sandbox.ts'
import { worktreeOf } from '../../workspace/worktrees.ts'
import { type Backend, decide, refuseIfCancelled, requireRun, requireTask } from '../backend.ts'
import { requireProviders } from '../preflight.ts'

type Place = { runId: string; taskId: string }

export function taskHandlers(backend: Backend): Handlers<`task.${TaskAction}`> {
  const { store } = backend

  function ask(place: Place, decision: Decision): void {
    const task = requireTask(backend, place)
    const apply = (run: RunRow): string => {
      refuseIfCancelled(run)
      return decideOnTask(store, task.id, decision)
    }
    decide(backend, place.runId, apply, task)
  }

  function tell(place: Place, decision: Decision): void {
    ask(place, decision)
    relayNow(backend, requireTask(backend, place))
  }

  const callsOf = (place: Place): CallRow[] => {
    const { id } = requireTask(backend, place)
    return store.calls.of(place.runId).filter(({ owner }) => owner === id)
  }

  /** Nobody may be driving the run, while an agent that outlived its driver works on. */
  async function stopAgent(place: Place): Promise<void> {
    for (const call of callsOf(place))
      if (call.endedAt === null) await stop(jobFolder(backend, call))
  }

  return {
    'task.note': ({ text, ...place }) => tell(place, { type: 'note', text }),
    'task.skip': (place) => ask(place, { type: 'skip' }),
    'task.accept': (place) => ask(place, { type: 'accept' }),
    'task.handBack': (place) => ask(place, { type: 'handBack' }),

    async 'task.stop'(place) {
      ask(place, { type: 'stop' })
      await stopAgent(place)
    },

    async 'task.retry'({ note, agent, ...place }) {
      const { repo } = requireRun(backend, place.runId)
      if (agent) await requireProviders(backend, [splitAgent(agent).provider], repo.root)
      ask(place, { type: 'retry', note, agent })
    },

    'task.deny': ({ requestId, ...place }) => tell(place, { type: 'deny', requestId }),

    async 'task.allow'({ commands: given, once, requestId, ...place }) {
      if (once && given.length > 0)
        throw new InputError('Only what the agent asks for can be allowed once. Name no prefix.')
      const openings = given.flatMap((text) => parseOpening(text) ?? [])
      const prefixes = given.filter((text) => !parseOpening(text))
      await requireAllowable(backend, requireRun(backend, place.runId).repo, openings)
      store.atomically(() => {
        ask(place, { type: 'allow', commands: given, once, requestId })
        store.runs.patch(place.runId, ({ commands }) => ({
          commands: {
            ...commands,
            allow: [...new Set([...commands.allow, ...prefixes])],
            sandbox: widen(commands.sandbox, openings),
          },
        }))
      })
      relayNow(backend, requireTask(backend, place))
    },

    async 'task.takeOver'(place) {
      const { id } = requireTask(backend, place)
      const worktree = store.atomically(() => {
        const found = worktreeOf(backend, place.runId, id)
        // One that is being reset or set up would lose a person's edits.
        const hasWorktree = found !== undefined && store.worktrees.require(found.id).at !== null
        ask(place, { type: 'takeOver', hasWorktree })
        return found
      })
      // The command is given out only once the agent is gone: Claude lets two share a session.
      await stopAgent(place)
      const call = callsOf(place).findLast((call) => roleOf(call) === 'implement')
      const sessionId = call && (await readSessionId(jobFolder(backend, call)))
      if (!worktree || !call || !sessionId) return
      const command = resumeCommand({ provider: call.provider, sessionId, cwd: worktree.path })
      tellTask(store, id, { type: 'sessionFreed', command })
    },
  }
}
