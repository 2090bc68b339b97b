import { type RunSummary, runSummarySchema } from '../../shared/views/run.ts'
import type { Connection } from './connection.ts'

const storedSchema = runSummarySchema.omit({ revision: true })
export type StoredSummary = Omit<RunSummary, 'revision'>

/** One small row for each run, so that listing a thousand opens none of them. Readers share the summaries, so none is changed in place. */
export interface RunIndex {
  add(summary: StoredSummary, spec: string): void
  update(summary: StoredSummary): void
  /** Fills in what an earlier version did not store, which is no change to the run. */
  complete(summary: StoredSummary): void
  /** Says that something about the run has changed. */
  touch(id: string): void
  /** Takes with it every row that belongs to the run, the engine's too. */
  remove(id: string): void
  get(id: string): RunSummary | undefined
  all(): RunSummary[]
  revisions(): Map<string, number>
  /** The runs that need a driver now. */
  due(now: number): string[]
  /** The runs that are queued behind this one. */
  followers(id: string): RunSummary[]
  spec(id: string): string
}

interface Stored {
  id: string
  revision: number
  summary: string
}

export function openRunIndex(connection: Connection, onWrite: () => void): RunIndex {
  const { database } = connection
  const insert = database.prepare('INSERT INTO run_index VALUES (?, 1, ?, ?)')
  const insertSpec = database.prepare('INSERT INTO specs VALUES (?, ?)')
  const update = database.prepare(
    `UPDATE run_index SET revision = revision + 1, settled = :settled, summary = :summary
     WHERE id = :id AND summary != :summary`,
  )
  const complete = database.prepare('UPDATE run_index SET summary = ? WHERE id = ?')
  const touch = database.prepare('UPDATE run_index SET revision = revision + 1 WHERE id = ?')
  const remove = database.prepare('DELETE FROM run_index WHERE id = ?')
  const removeMachines = database.prepare('DELETE FROM engine_runs WHERE id = ?')
  const one = database.prepare<[string], Stored>(
    'SELECT id, revision, summary FROM run_index WHERE id = ?',
  )
  const every = database.prepare<[], Stored>(
    'SELECT id, revision, summary FROM run_index ORDER BY rowid DESC',
  )
  const revisions = database
    .prepare<[], [string, number]>('SELECT id, revision FROM run_index')
    .raw()
  const due = database
    .prepare<[number], string>(
      `SELECT id FROM run_index WHERE NOT settled
       UNION ALL SELECT id FROM run_index WHERE summary ->> 'wakesAt' <= ? AND settled`,
    )
    .pluck()
  const followers = database.prepare<[string], Stored>(
    `SELECT id, revision, summary FROM run_index WHERE summary ->> '$.queued.after.id' = ?`,
  )
  const spec = database.prepare<[string], string>('SELECT text FROM specs WHERE run_id = ?').pluck()

  const text = (summary: StoredSummary): string => JSON.stringify(storedSchema.parse(summary))
  // The list is read by the desktop, the window and the comparison with git, and nearly all of it
  // is as it was. A revision alone cannot say so, as a rollback hands it out again.
  const cache = new Map<string, { text: string; run: RunSummary }>()
  function parse({ id, revision, summary }: Stored): RunSummary {
    const known = cache.get(id)
    if (known?.text === summary && known.run.revision === revision) return known.run
    const run = { ...storedSchema.parse(JSON.parse(summary)), revision }
    cache.set(id, { text: summary, run })
    return run
  }
  const announce = ({ changes }: { changes: number }): void => {
    if (changes > 0) onWrite()
  }

  return {
    add(summary, specText) {
      insert.run(summary.id, Number(summary.settled), text(summary))
      announce(insertSpec.run(summary.id, specText))
    },
    update: (summary) =>
      announce(
        update.run({ id: summary.id, settled: Number(summary.settled), summary: text(summary) }),
      ),
    complete: (summary) => void complete.run(text(summary), summary.id),
    touch: (id) => announce(touch.run(id)),
    remove(id) {
      connection.beginEpoch()
      cache.delete(id)
      removeMachines.run(id)
      announce(remove.run(id))
    },
    get(id) {
      const stored = one.get(id)
      return stored && parse(stored)
    },
    all: () => every.all().map(parse),
    revisions: () => new Map(revisions.all()),
    due: (now) => due.all(now),
    followers: (id) => followers.all(id).map(parse),
    spec: (id) => spec.get(id) ?? '',
  }
}
