import type { ZodType } from 'zod'
import type { Connection } from './connection.ts'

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
const CACHED_LISTS = 32

/** Rows are shared between readers, so none is ever changed in place. */
export function openTable<Row extends { id: string; runId?: string | null }>(
  connection: Connection,
  name: string,
  schema: ZodType<Row>,
  onWrite: (runId: string | null) => void,
): Table<Row> {
  const { database } = connection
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

  // So the lists are kept too, and this table's own writes are made to them as well.
  const lists = new Map<string | null, Map<string, Row>>()
  let listedIn = ''
  function listOf(runId: string): Map<string, Row> {
    const epoch = connection.epoch()
    if (epoch !== listedIn || lists.size > CACHED_LISTS) lists.clear()
    listedIn = epoch
    const list =
      lists.get(runId) ?? new Map(byRun.all(runId).map((stored) => [stored.id, parse(stored)]))
    lists.set(runId, list)
    return list
  }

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
    of: (runId) => [...listOf(runId).values()],
    all: () => every.all().map(parse),
    latest: (limit) => newest.all(limit).map(parse),
    put: (row) =>
      connection.atomically(() => {
        const runId = row.runId ?? null
        const doc = JSON.stringify(schema.parse(row))
        if (upsert.run(row.id, runId, doc).changes === 0) return row
        lists.get(runId)?.set(row.id, parse({ id: row.id, doc }))
        onWrite(runId)
        return row
      }),
    patch: (id, changes) =>
      connection.atomically(() => {
        const row = table.require(id)
        return table.put({ ...row, ...(typeof changes === 'function' ? changes(row) : changes) })
      }),
    remove: (id) =>
      connection.atomically(() => {
        const removed = erase.get(id)
        if (!removed) return
        lists.get(removed.run_id)?.delete(id)
        onWrite(removed.run_id)
      }),
  }
  return table
}
