import type { Database } from 'better-sqlite3'

/** The part of a task's row in version 2 that changes. Other keys are carried over. */
interface Before {
  task: { id: string }
  mergeOf: string | null
  state: 'queued' | 'active' | 'landed' | 'failed' | 'skipped' | 'dropped'
  why: string | null
  blocked: boolean
  hold: { kind: string } | null
  handedBack: boolean
  accepted: string[]
  work: { tree: string } | null
  landing:
    | { state: 'queued'; at: number; alone: boolean }
    | { state: 'returned'; failure: object }
    | { state: 'landed'; from: string; commit: string }
    | null
}

/** Version 3: one state in place of six fields, an origin, and consent that is no sentence. */
export function migrateTaskStates(database: Database): void {
  const rows = database
    .prepare<[], { id: string; doc: string; commented: number }>(
      `SELECT id, doc, EXISTS (
         SELECT 1 FROM comments
         WHERE comments.run_id = tasks.run_id AND comments.doc ->> 'taskId' = tasks.doc ->> '$.task.id'
       ) AS commented FROM tasks`,
    )
    .all()
  const update = database.prepare('UPDATE tasks SET doc = ? WHERE id = ?')
  const replaced = ['mergeOf', 'why', 'blocked', 'hold', 'handedBack', 'accepted', 'landing']
  for (const { id, doc, commented } of rows) {
    const before: Before = JSON.parse(doc)
    const after = {
      ...Object.fromEntries(Object.entries(before).filter(([key]) => !replaced.includes(key))),
      origin: originOf(before, commented > 0),
      state: stateOf(before),
      consents: consentsOf(before),
    }
    update.run(JSON.stringify(after), id)
  }
}

function originOf({ mergeOf, task }: Before, commented: boolean): object {
  if (mergeOf) return { kind: 'update', commit: mergeOf }
  if (commented) return { kind: 'comment' }
  return { kind: /^follow-up-\d+$/.test(task.id) ? 'requirement' : 'plan' }
}

function stateOf({ state, why, blocked, hold, handedBack, landing }: Before): object {
  const after = why === null || blocked ? undefined : { summary: why }
  const open = { hold: hold ?? undefined, handedBack, after }
  if (state === 'queued' || (state === 'skipped' && blocked)) return { is: 'queued', ...open }
  if (state === 'active' && landing?.state === 'queued')
    return { is: 'landing', since: landing.at, alone: landing.alone }
  if (state === 'active') {
    const returned = landing?.state === 'returned' ? landing.failure : undefined
    return { is: 'working', ...open, returned }
  }
  if (state === 'landed') {
    const change =
      landing?.state === 'landed' ? { from: landing.from, commit: landing.commit } : null
    return { is: 'landed', change }
  }
  return state === 'failed' ? { is: 'failed', failure: { summary: why ?? '' } } : { is: state }
}

function consentsOf({ accepted, hold, work }: Before): object[] {
  const items = accepted.filter((sentence) => sentence !== 'no change')
  // A task that is held again has changed since, and the tree that was accepted is not known.
  const tree = hold?.kind === 'weakened' ? null : (work?.tree ?? null)
  return [
    ...(items.length > 0 ? [{ kind: 'weakened', items, tree }] : []),
    ...(items.length < accepted.length ? [{ kind: 'empty', items: [], tree }] : []),
  ]
}
