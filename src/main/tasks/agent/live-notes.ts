import { arrivedNote, postNote, wasPosted } from '../../process/inbox.ts'
import { jobFolder } from '../../store/places.ts'
import type { CallRow } from '../../store/rows/work.ts'
import type { Tools } from '../../store/tools.ts'
import { tellTask } from '../rows.ts'

// A note stays in the task's row until it has arrived, so whatever a call does not hear goes to the
// next. Its number in the inbox is its place in the row, after those that the call has heard.

/** Claude passes on no more of a hook's words than about 10,000 characters. */
export const fitsInbox = (notes: readonly string[]): boolean => notes.join('\n\n').length <= 9000

export function postNotes(tools: Tools<'store' | 'home'>, call: CallRow): void {
  const { store } = tools
  const dir = jobFolder(tools, call)
  const missing = (): { number: number; text: string }[] => {
    const { notes } = store.tasks.require(call.owner)
    if (notes.length === 0 || !fitsInbox(notes)) return []
    const first = store.calls.require(call.id).heard.length
    return notes
      .map((text, at) => ({ number: first + at, text }))
      .filter(({ number }) => !wasPosted(dir, number))
  }
  if (missing().length === 0) return
  store.atomically(() => {
    for (const { number, text } of missing()) postNote(dir, number, text)
  })
}

/** Moves the notes that have arrived from the task's row to the call's. */
export function collectNotes(tools: Tools<'store' | 'home'>, call: CallRow): void {
  const { store } = tools
  const next = (): string | null =>
    arrivedNote(jobFolder(tools, call), store.calls.require(call.id).heard.length)
  if (store.tasks.require(call.owner).notes.length === 0 || next() === null) return
  store.atomically(() => {
    for (let text = next(); text !== null; text = next()) {
      store.calls.patch(call.id, { heard: [...store.calls.require(call.id).heard, text] })
      tellTask(store, call.owner, { type: 'noteArrived', text })
    }
  })
}
