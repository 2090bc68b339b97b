import { hasInbox } from '../../process/inbox.ts'
import { jobFolder } from '../../store/places.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { type CallRow, roleOf } from '../../store/rows/work.ts'
import type { Tools } from '../../store/tools.ts'
import type { Conversation } from '../../turns/follow-call.ts'
import { tellTask } from '../rows.ts'
import { collectNotes, fitsInbox, postNotes } from './live-notes.ts'
import { closeRequests, noteAnswersGiven, relayRequests } from './live-requests.ts'

/** Codex has no inbox, and neither has a call that 0.1.0 started, so a note interrupts those. */
export const conversationOf = (tools: Tools<'store' | 'home'>): Conversation => ({
  interrupts(call) {
    const { notes } = tools.store.tasks.require(call.owner)
    return notes.length > 0 && !(fitsInbox(notes) && hasInbox(jobFolder(tools, call)))
  },
  relay(call) {
    if (!hasInbox(jobFolder(tools, call))) return
    collectNotes(tools, call)
    postNotes(tools, call)
    relayRequests(tools, call)
  },
  close(call) {
    collectNotes(tools, call)
    closeRequests(tools, call)
  },
})

/** For a command: nobody may be driving the run, while an agent that outlived its driver works on. */
export function relayNow(tools: Tools<'store' | 'home'>, task: TaskRow): void {
  const call = lastCallOf(tools, task)
  if (call?.endedAt === null) conversationOf(tools).relay(call)
}

/** What the prompt of a new call must say. Call it inside a transaction. */
export function takeUnheard(tools: Tools<'store' | 'home'>, task: TaskRow): string[] {
  // The last call may have been stopped while nobody followed it.
  const last = lastCallOf(tools, task)
  if (last) {
    collectNotes(tools, last)
    noteAnswersGiven(tools, last)
  }
  const { notes } = tellTask(tools.store, task.id, { type: 'callEnded' })
  tellTask(tools.store, task.id, { type: 'notesHeard' })
  return notes
}

const lastCallOf = ({ store }: Tools<'store'>, { id, runId }: TaskRow): CallRow | undefined =>
  store.calls.of(runId).findLast((call) => call.owner === id && roleOf(call) === 'implement')
