import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { code } from '../../../shared/markdown.ts'
import { splitAgent } from '../../../shared/settings.ts'
import { listInProse } from '../../../shared/wording.ts'
import { readSessionId, resumeCommand } from '../../agents/session.ts'
import { jobFolder } from '../../fleet/fleet.ts'
import { NO_CHANGE } from '../../fleet/task/has-work.ts'
import { isOpen } from '../../fleet/tasks.ts'
import { worktreeOf } from '../../fleet/worktrees.ts'
import { stop } from '../../process/supervisor.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { type Context, decide, refuseIfCancelled, requireRun, requireTask } from '../context.ts'
import { requireProviders } from '../preflight.ts'

type Action =
  `task.${'note' | 'stop' | 'retry' | 'skip' | 'accept' | 'allow' | 'takeOver' | 'handBack'}`
type Place = { runId: string; taskId: string }
type Change = Partial<TaskRow> & { said: string }

/** What an agent is told when a person sends it back to work without a word. */
const WITHOUT_A_NOTE = {
  question:
    'Nobody can answer that. Take the choice that you would bet on, and say which in your last message.',
  empty: 'You changed no file. Make the change that the task asks for.',
  denied: 'Those commands stay refused. Do the task without them.',
  weakened:
    'Put back the tests and checks that you removed, skipped or loosened, and make them pass.',
  stopped: null,
  'taken-over': null,
}

export function taskHandlers(context: Context): Handlers<Action> {
  const { store } = context

  /** A task that a person touches leaves the merge queue, and comes back through its gate. */
  function change(place: Place, decideOn: (task: TaskRow) => Change): void {
    const about = requireTask(context, place)
    const apply = (run: RunRow): string => {
      refuseIfCancelled(run)
      const task = store.tasks.require(about.id)
      if (task.state === 'landed')
        throw new InputError(
          'The task has landed. To change its work, re-plan, or comment on its diff in the console and request changes.',
        )
      const { said, ...changes } = decideOn(task)
      store.tasks.put({
        ...task,
        landing: task.landing?.state === 'queued' ? null : task.landing,
        ...changes,
      })
      return said
    }
    decide(context, place.runId, apply, about)
  }

  return {
    'task.note': ({ text, ...place }) =>
      change(place, (task) => {
        if (task.hold?.kind === 'taken-over')
          throw new InputError('You have taken the task over. Hand it back first.')
        return {
          ...goOn(task, text),
          said: `${task.hold?.kind === 'question' ? 'Answered' : 'Sent a note'}: “${text}”`,
        }
      }),

    async 'task.stop'(place) {
      change(place, (task) => {
        if (task.state !== 'active' || task.hold) throw new InputError('The task is not running.')
        return {
          hold: { kind: 'stopped', text: 'You stopped it. Its work is kept.', items: [] },
          said: 'Stopped the task.',
        }
      })
      // Nobody may be driving the run, while an agent that outlived its driver works on.
      const { id } = requireTask(context, place)
      const call = store.calls.of(place.runId).findLast(({ owner }) => owner === id)
      if (call?.endedAt === null) await stop(jobFolder(context, call))
    },

    async 'task.retry'({ note, agent, ...place }) {
      if (agent)
        await requireProviders(
          context,
          [splitAgent(agent).provider],
          requireRun(context, place.runId).repo.root,
        )
      change(place, (task) => {
        if (task.blocked) throw new InputError(`${task.why} Retry that task, and this one follows.`)
        if (isOpen(task) && !task.hold && !note && !agent)
          throw new InputError('The task has not failed or stopped.')
        const words = note?.trim() || (task.hold && WITHOUT_A_NOTE[task.hold.kind])
        const said = `Retried the task${agent ? ` on ${agent}` : ''}${note ? `: “${note}”` : '.'}`
        return { ...goOn(task, words), agent: agent ?? task.agent, said }
      })
    },

    'task.skip': (place) =>
      change(place, () => ({
        state: 'skipped',
        blocked: false,
        hold: null,
        why: 'You skipped it.',
        said: 'Skipped the task.',
      })),

    'task.accept': (place) =>
      change(place, ({ hold, accepted }) => {
        if (hold?.kind === 'weakened') {
          return {
            hold: null,
            accepted: [...accepted, ...hold.items],
            said: `Accepted the change. ${hold.items.join(' ')}`,
          }
        }
        if (hold?.kind !== 'empty' && hold?.kind !== 'denied')
          throw new InputError('The task has nothing to accept.')
        return {
          hold: null,
          accepted: [...accepted, NO_CHANGE],
          said: 'Accepted that nothing needed changing.',
        }
      }),

    'task.allow': ({ commands: prefixes, ...place }) =>
      change(place, (task) => {
        store.runs.patch(place.runId, ({ commands }) => ({
          commands: { ...commands, allow: [...new Set([...commands.allow, ...prefixes])] },
        }))
        const listed = listInProse(prefixes.map(code))
        return {
          ...goOn(task, `You may now run ${listed}.`),
          denials: [],
          said: `Allowed ${listed} for the rest of the run.`,
        }
      }),

    async 'task.takeOver'(place) {
      const row = requireTask(context, place)
      const worktree = worktreeOf(context, place.runId, row.id)
      if (!worktree || !row.base) throw new InputError('The task has no worktree to take over.')
      const hold = {
        kind: 'taken-over' as const,
        text: 'It is yours. When you hand it back, your work goes through the gate.',
      }
      // A failed task gets a new attempt, which waits for the person from its first step.
      change(place, (task) => ({
        ...goOn(task, null),
        hold: { ...hold, items: [] },
        said: 'Took the task over.',
      }))

      const call = store.calls.of(place.runId).findLast(({ owner }) => owner === row.id)
      if (!call) return
      // The command is given out only once the agent is gone: Claude lets two share a session.
      await stop(jobFolder(context, call))
      const sessionId = await readSessionId(jobFolder(context, call))
      const items = sessionId
        ? [resumeCommand({ provider: call.provider, sessionId, cwd: worktree.path })]
        : []
      store.tasks.patch(row.id, (task) =>
        task.hold?.kind === hold.kind ? { hold: { ...hold, items } } : {},
      )
    },

    'task.handBack': (place) =>
      change(place, ({ hold }) => {
        if (hold?.kind !== 'taken-over') throw new InputError('The task has not been taken over.')
        return { hold: null, handedBack: true, notes: [], said: 'Handed the task back.' }
      }),
  }
}

/** Sends a task back to work, whatever had stopped it. */
function goOn(task: TaskRow, note: string | null): Partial<TaskRow> {
  const notes = note ? [...task.notes, note] : task.notes
  if (task.blocked) return { notes }
  return {
    notes,
    hold: null,
    // A note is for the agent, so it gets a turn before the person's work goes to the gate.
    handedBack: task.handedBack && !note,
    state: isOpen(task) ? task.state : 'queued',
    why: task.state === 'skipped' ? null : task.why,
  }
}
