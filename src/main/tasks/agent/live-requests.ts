import { prefixesToAllow } from '../../../shared/prefixes-to-allow.ts'
import type { PermissionRequest } from '../../../shared/views/permission.ts'
import { readCallRecord } from '../../agents/call/call-files.ts'
import { shortPath } from '../../agents/transcript/display.ts'
import { reply, type Reply, replyTo, requestsIn, termsOf } from '../../process/requests.ts'
import { jobFolder } from '../../store/places.ts'
import type { CallRow } from '../../store/rows/work.ts'
import type { Tools } from '../../store/tools.ts'
import { tellTask } from '../rows.ts'
import { holdOf, liveRequestOf } from '../state.ts'

type Places = Tools<'store' | 'home'>

/** Shows a person the call's oldest open request, and gives the call the answers that stand in the rows. */
export function relayRequests(tools: Places, call: CallRow): void {
  const { store } = tools
  const dir = jobFolder(tools, call)
  const task = store.tasks.require(call.owner)
  const shown = liveRequestOf(task)
  const open = requestsOf(dir).filter(({ id }) => replyTo(dir, id) === null)
  const hasNews =
    open.some((request) => replyFor(tools, call, request) !== null) ||
    (open.length > 0 && !holdOf(task)) ||
    (shown !== null && wasAnswered(dir, shown.id))
  if (!hasNews) return

  store.atomically(() => {
    noteAnswersGiven(tools, call)
    for (const request of open) {
      const answer = replyFor(tools, call, request)
      if (answer && reply(dir, request.id, answer)) noteAnswersGiven(tools, call)
    }
    const live = liveRequestOf(store.tasks.require(task.id))
    if (live && wasAnswered(dir, live.id)) tellTask(store, task.id, { type: 'withdrawn' })
    const request = open.find(({ id }) => replyTo(dir, id) === null)
    if (request) tellTask(store, task.id, { type: 'asked', request })
  })
}

/** Parks the task on what its ended call still asked. Call it inside a transaction. */
export function closeRequests(tools: Places, call: CallRow): void {
  const { store } = tools
  const dir = jobFolder(tools, call)
  noteAnswersGiven(tools, call)
  const request = requestsOf(dir).find((request) => {
    const given = replyTo(dir, request.id)
    // An agent that has finished no longer needs what it asked for.
    const isOpen = given ? given.kind === 'lapsed' : call.verdict !== 'done'
    return isOpen && replyFor(tools, call, request) === null
  })
  if (liveRequestOf(store.tasks.require(call.owner))?.id !== request?.id)
    tellTask(store, call.owner, { type: 'withdrawn' })
  if (request) tellTask(store, call.owner, { type: 'asked', request })
  tellTask(store, call.owner, { type: 'callEnded' })
}

/** From the inbox and not from memory, since the app may have died just after it replied. */
export function noteAnswersGiven(tools: Places, call: CallRow): void {
  const dir = jobFolder(tools, call)
  const { answers } = tools.store.tasks.require(call.owner)
  for (const { id } of answers.length > 0 ? requestsIn(dir) : []) {
    const given = replyTo(dir, id)
    if (given && 'by' in given && answers.some((answer) => answer.id === given.by))
      tellTask(tools.store, call.owner, { type: 'answerGiven', id: given.by })
  }
}

const wasAnswered = (dir: string, id: string): boolean =>
  (replyTo(dir, id)?.kind ?? 'lapsed') !== 'lapsed'

/** Paths are relative to the worktree, so that one answer serves every task. */
function requestsOf(dir: string): PermissionRequest[] {
  return requestsIn(dir).map(({ id, action, target, until }) => ({
    id,
    action,
    target:
      action === 'write' || action === 'read'
        ? shortPath(target, readCallRecord(dir)?.cwd ?? dir)
        : target,
    prefixes: action === 'run' && !target.includes('\n') ? prefixesToAllow([target]) : [],
    until,
  }))
}

/** Null if a person has yet to decide. */
function replyFor(tools: Places, call: CallRow, request: PermissionRequest): Reply | null {
  const { store } = tools
  const { action, target } = request
  const answer = [
    ...store.tasks.require(call.owner).answers,
    ...store.tasks
      .of(call.runId)
      .flatMap(({ answers }) => answers.filter(({ grant }) => grant === 'run')),
  ].find((answer) => answer.action === action && answer.target === target)
  if (answer?.grant === 'none') return { kind: 'deny', by: answer.id, message: answer.words ?? '' }
  if (answer) return { kind: 'allow', by: answer.id, prefixes: answer.prefixes }

  // Only Claude can tell whether a prefix covers a whole line, and it takes prefixes at its start.
  const { allowed } = termsOf(jobFolder(tools, call))
  const isNew = (prefix: string): boolean =>
    !allowed.includes(prefix) &&
    [target, ...request.prefixes].some((line) => `${line} `.startsWith(`${prefix} `))
  const mayBeCovered = action === 'run' && store.runs.require(call.runId).commands.allow.some(isNew)
  return mayBeCovered ? { kind: 'restart' } : null
}
