import { code, labelled } from '../../../shared/markdown.ts'
import { parseOpening } from '../../../shared/sandbox.ts'
import type { Hold } from '../../../shared/views/task.ts'
import { listInProse, quoteTitle } from '../../../shared/wording.ts'
import { holdOf, isActive, isOpen, isTakenOver, liveRequestOf, type Task, whyOf } from '../state.ts'
import type { Decision, Refusal, Stepped } from './events.ts'
import {
  afresh,
  become,
  refuse,
  reopened,
  stillTheirs,
  TAKEN_OVER,
  WORKTREE_STAYS,
} from './moves.ts'
import { answered } from './permission.ts'

/** What an agent is told when a person sends it back to work without a word. */
const WITHOUT_A_NOTE: Partial<Record<Hold['kind'], string>> = {
  question:
    'Nobody can answer that. Take the choice that you would bet on, and say which in your last message.',
  empty: 'You changed no file. Make the change that the task asks for.',
  unfinished: 'Finish what is left of the task.',
  unmet: 'Mend what was found wanting.',
  denied: 'What you were refused stays refused. Do the task without it.',
  weakened:
    'Put back the tests and checks that you removed, skipped or loosened, and make them pass.',
  hazard: 'What you were told should not land is still there. Put it right.',
}
/** The agent has not seen a hold that came from the gate. */
function withoutANote({ kind, items }: Hold): string | undefined {
  const words = WITHOUT_A_NOTE[kind]
  return (
    words && (kind === 'unmet' || kind === 'weakened' ? labelled(words, items) || words : words)
  )
}
const ACCEPTABLE: Partial<Record<Hold['kind'], Hold['kind']>> = {
  empty: 'empty',
  denied: 'empty',
  weakened: 'weakened',
  hazard: 'hazard',
  unfinished: 'unfinished',
  unmet: 'unmet',
}
const NO_REQUEST = 'Its agent is not asking for permission now.'
const STOPPED: Hold = { kind: 'stopped', text: 'You stopped it. Its work is kept.', items: [] }

export function decided(task: Task, decision: Decision): Stepped | Refusal {
  const hold = holdOf(task)
  if (task.state.is === 'landed') {
    return refuse(
      'The task has landed. To change its work, undo it, re-plan, or comment on its diff in the console and request changes.',
    )
  }
  if (task.state.is === 'dropped') return refuse('A later plan has taken its place.')
  if (isTakenOver(task) && !['handBack', 'takeOver', 'skip'].includes(decision.type))
    return refuse('You have taken the task over. Hand it back first.')
  // What depends on its tasks was settled when it was asked for, and more may have landed since.
  const wasGivenUp = task.state.is === 'skipped' || task.state.is === 'undone'
  if (task.origin.kind === 'undo' && wasGivenUp && decision.type !== 'skip')
    return refuse(`That undo was given up. To take the work back, undo ${task.origin.of} again.`)
  if (task.state.is === 'undone' && !isTakenOver(task)) return ofUndone(task, decision)
  const answer = hold?.request && answered(task, hold.request, decision)
  if (answer) return answer

  switch (decision.type) {
    case 'deny':
      return refuse(NO_REQUEST)
    case 'note': {
      const verb = hold?.kind === 'question' ? 'Answered' : 'Sent a note'
      return become(task, backToWork(task, decision.text), `${verb}: “${decision.text}”`)
    }
    case 'retry': {
      const { note, agent } = decision
      if (task.blockedBy) return refuse(`${whyOf(task)} Retry that task, and this one follows.`)
      if (isOpen(task) && !hold && !note && !agent)
        return refuse('The task has not failed or stopped.')
      return retried(task, decision)
    }
    case 'allow': {
      if (decision.once || decision.requestId) return refuse(NO_REQUEST)
      if (decision.commands.length === 0) return refuse('The task was denied no command.')
      const listed = listInProse(decision.commands.map(code))
      return become(
        task,
        {
          ...backToWork(
            task,
            `${decision.commands.some(parseOpening) ? 'The sandbox now allows' : 'You may now run'} ${listed}.`,
          ),
          denials: [],
        },
        `Allowed ${listed} for the rest of the run.`,
      )
    }
    case 'takeOver':
      if (!decision.hasWorktree || task.base === null)
        return refuse('The task has no worktree to take over.')
      // A failed task gets a new attempt, which waits for the person from its first step.
      return become(
        task,
        isTakenOver(task) ? {} : { state: { ...reopened(task), hold: TAKEN_OVER } },
        'Took the task over.',
      )
    case 'handBack':
      if (!isTakenOver(task)) return refuse('The task has not been taken over.')
      return become(
        task,
        { state: { ...reopened(task), handedBack: true }, notes: [], unfinished: null },
        'Handed the task back.',
      )
    case 'stop':
      if (!isActive(task) || (hold && !liveRequestOf(task)))
        return refuse('The task is not running.')
      return become(task, { state: { ...reopened(task), hold: STOPPED } }, 'Stopped the task.')
    case 'skip':
      return become(
        task,
        { state: { is: 'skipped', ...stillTheirs(task) }, blockedBy: null },
        `Skipped the task.${isTakenOver(task) ? ` ${WORKTREE_STAYS}` : ''}`,
      )
    case 'accept': {
      const kind = hold && ACCEPTABLE[hold.kind]
      if (!hold || !kind) return refuse('The task has nothing to accept.')
      const items = kind === 'empty' ? [] : hold.items
      const consents = [...task.consents, { kind, items, tree: task.work?.tree ?? null }]
      return become(
        task,
        { state: reopened(task), consents },
        kind === 'empty'
          ? 'Accepted that nothing needed changing.'
          : `Accepted the change. ${items.join(' ')}`,
      )
    }
  }
}

function ofUndone(task: Task, decision: Decision): Stepped | Refusal {
  const { type } = decision
  if (type !== 'retry' && type !== 'note' && type !== 'skip')
    return refuse('The task was undone. Retry it first.')
  if (type !== 'retry') return decided(afresh(task), decision)
  if (task.blockedBy)
    return refuse(
      `It needs ${quoteTitle(task.blockedBy)}, which is not on the branch. Retry that task first.`,
    )
  return retried(afresh(task), decision)
}

function retried(task: Task, { note, agent }: Extract<Decision, { type: 'retry' }>): Stepped {
  const hold = holdOf(task)
  return become(
    task,
    {
      ...backToWork(task, note?.trim() || (hold ? withoutANote(hold) : undefined)),
      agent: agent ?? task.agent,
    },
    `Retried the task${agent ? ` on ${agent}` : ''}${note ? `: “${note}”` : '.'}`,
  )
}

/** A note is for the agent, so it gets a turn before a person's own work goes to the gate. */
function backToWork(task: Task, note: string | undefined): Partial<Task> {
  if (!note) return { state: reopened(task) }
  return { state: { ...reopened(task), handedBack: false }, notes: [...task.notes, note] }
}
