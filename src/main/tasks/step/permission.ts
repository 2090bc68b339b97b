import { code, paragraphs } from '../../../shared/markdown.ts'
import {
  fitsASentence,
  type PermissionRequest,
  wishInBrief,
} from '../../../shared/views/permission.ts'
import type { Hold } from '../../../shared/views/task.ts'
import { listInProse } from '../../../shared/wording.ts'
import type { Answer } from '../../store/rows/task.ts'
import { holdOf, liveRequestOf, type Task } from '../state.ts'
import type { Decision, Refusal, Stepped } from './events.ts'
import { become, refuse, reopened } from './moves.ts'

const holdFor = (request: PermissionRequest): Hold => ({
  kind: 'permission',
  text: `Its agent asks to ${wishInBrief(request)}.`,
  items: fitsASentence(request) ? [] : [request.target],
  request,
})

const inFull = (request: PermissionRequest): string =>
  fitsASentence(request)
    ? `${wishInBrief(request)}.`
    : `${request.action} this:\n\n${request.target}`

/** Null where the news comes too late. */
export function asked(task: Task, request: PermissionRequest): Stepped | null {
  if (task.state.is !== 'working' || task.state.hold) return null
  const hold = holdFor(request)
  return become(task, { state: { ...task.state, hold } }, `Held for you. ${hold.text}`)
}

/** No agent is left to wait for an answer, or to hear one, so that falls to the next call. */
export function callEnded(task: Task): Stepped {
  const request = liveRequestOf(task)
  const untold = task.answers.flatMap(({ words }) => words ?? [])
  const hold = request && holdFor({ ...request, until: null })
  return become(
    task,
    {
      state: hold ? { ...reopened(task), hold } : task.state,
      notes: [...task.notes, ...untold],
      answers: task.answers.flatMap((answer) =>
        answer.grant === 'none' ? [] : { ...answer, words: null },
      ),
    },
    hold && 'Parked with no answer. One will resume its session.',
  )
}

export const answerGiven = (task: Task, id: string): Stepped =>
  become(task, {
    answers: task.answers.flatMap((answer) =>
      answer.id !== id ? answer : answer.grant === 'run' ? { ...answer, words: null } : [],
    ),
  })

/** What a decision does to a task that asks for permission. Null for one that is no answer. */
export function answered(
  task: Task,
  request: PermissionRequest,
  decision: Decision,
): Stepped | Refusal | null {
  if ('requestId' in decision && (decision.requestId ?? request.id) !== request.id)
    return refuse(`That request is over. ${holdOf(task)?.text}`)
  const brief = wishInBrief(request)
  const mayNot = `You may not ${inFull(request)}`
  const deny = (words: string, said: string): Stepped =>
    record(task, request, { grant: 'none', prefixes: [], words }, said)
  const withNote = (note: string): string =>
    paragraphs(`You asked to ${brief}, which was not done. The conductor says:`, note)

  switch (decision.type) {
    case 'allow': {
      const words = `You may now ${inFull(request)}`
      if (decision.once)
        return record(
          task,
          request,
          { grant: 'once', prefixes: [], words },
          `Allowed it to ${brief}, once.`,
        )
      const prefixes = decision.commands
      const what = prefixes.length > 0 ? listInProse(prefixes.map(code)) : `it to ${brief}`
      const said = `Allowed ${what} for the rest of the run.`
      return record(task, request, { grant: 'run', prefixes, words }, said)
    }
    case 'deny':
      return deny(
        paragraphs(mayNot, 'Do the task without that, or say why it cannot be done.'),
        `Did not allow it to ${brief}.`,
      )
    case 'note':
      return deny(withNote(decision.text), `Answered: “${decision.text}”`)
    case 'retry': {
      const { note, agent } = decision
      const { task: next, said } = deny(
        note?.trim() ? withNote(note) : mayNot,
        `Retried the task${agent ? ` on ${agent}` : ''}, without allowing it to ${brief}.`,
      )
      return become(next, { agent: agent ?? task.agent }, said)
    }
    default:
      return null
  }
}

function record(
  task: Task,
  { id, action, target, until }: PermissionRequest,
  answer: Pick<Answer, 'grant' | 'prefixes' | 'words'>,
  said: string,
): Stepped {
  const answers = [...task.answers, { id, action, target, ...answer }]
  const next = { ...task, state: reopened(task), answers }
  return { task: until === null ? callEnded(next).task : next, said }
}
