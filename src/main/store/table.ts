import type { ZodType } from 'zod'
import type { Database } from './database.ts'

interface Stored {
  id: string
  doc: string
}

export interface Table<Row> {
  get(id: string): Row | undefined
  /** For an id that came from another row. */
  require(id: string): Row
  /** A run's rows, oldest first. */
  of(runId: string): Row[]
  all(): Row[]
  /** The newest rows, newest first. */
  latest(limit: number): Row[]
  put(row: Row): Row
  patch(id: string, changes: Partial<Row> | ((row: Row) => Partial<Row>)): Row
  remove(id: string): void
}

const CACHED_ROWS = 10_000

/** Rows are shared between readers, so none is ever changed in place. */
export function openTable<Row extends { id: string; runId?: string | null }>(
  database: Database,
  name: string,
  schema: ZodType<Row>,
  onWrite: (runId: string | null) => void,
): Table<Row> {
  const select = (rest: string) =>
    database.prepare<unknown[], Stored>(`SELECT id, doc FROM ${name} ${rest}`)
  const byId = select('WHERE id = ?')
  const byRun = select('WHERE run_id = ? ORDER BY rowid')
  const every = select('ORDER BY rowid')
  const newest = select('ORDER BY rowid DESC LIMIT ?')
  const upsert = database.prepare(
    `INSERT INTO ${name} (id, run_id, doc) VALUES (?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET doc = excluded.doc WHERE doc != excluded.doc`,
  )
  const erase = database.prepare<[string], { run_id: string | null }>(
    `DELETE FROM ${name} WHERE id = ? RETURNING run_id`,
  )

  // A run's rows are read on every tick, and nearly all are as they were.
  const cache = new Map<string, { doc: string; row: Row }>()
  function parse({ id, doc }: Stored): Row {
    const known = cache.get(id)
    if (known?.doc === doc) return known.row
    if (cache.size >= CACHED_ROWS) cache.clear()
    const row = schema.parse(JSON.parse(doc))
    cache.set(id, { doc, row })
    return row
  }

  const atomically = <Value>(work: () => Value): Value => database.transaction(work).immediate()

  const table: Table<Row> = {
    get(id) {
      const stored = byId.get(id)
      return stored && parse(stored)
    },
    require(id) {
      const row = table.get(id)
      if (!row) throw new Error(`"${id}" is missing from ${name}.`)
      return row
    },
    of: (runId) => byRun.all(runId).map(parse),
    all: () => every.all().map(parse),
    latest: (limit) => newest.all(limit).map(parse),
    put: (row) =>
      atomically(() => {
        const runId = row.runId ?? null
        if (upsert.run(row.id, runId, JSON.stringify(schema.parse(row))).changes > 0) onWrite(runId)
        return row
      }),
    patch: (id, changes) =>
      atomically(() => {
        const row = table.require(id)
        return table.put({ ...row, ...(typeof changes === 'function' ? changes(row) : changes) })
      }),
    remove: (id) =>
      atomically(() => {
        const removed = erase.get(id)
        if (removed) onWrite(removed.run_id)
      }),
  }
  return table
}
