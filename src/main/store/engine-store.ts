import type { Run, Transition } from '../engine/run.ts'
import type { EdgeCount, EngineStore, LeaseHolder, RunFilter } from '../engine/store.ts'
import type { Database } from './database.ts'

type RunColumns = 'id' | 'parent' | 'root' | 'machine' | 'hash' | 'createdAt' | 'state' | 'status'
type EngineRunRow = Pick<Run, RunColumns> & { progress: string }
type TransitionRow = Omit<Transition, 'changed'> & { changed: string }

const SELECT_RUNS = `SELECT id, parent, root, machine, hash, created_at AS createdAt, state, status,
  progress FROM engine_runs`

export function createEngineStore(database: Database): EngineStore {
  const query = <Row>(sql: string) => database.prepare<unknown[], Row>(sql)
  const text = (sql: string) => query<string>(sql).pluck()
  const inTransaction = database.transaction((work: () => unknown) => work())

  const run = query<EngineRunRow>(`${SELECT_RUNS} WHERE id = ?`)
  const insertRun = query('INSERT INTO engine_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)')
  const updateRun = query(
    'UPDATE engine_runs SET hash = ?, state = ?, status = ?, progress = ? WHERE id = ?',
  )
  const table = text('SELECT definition FROM engine_machines WHERE hash = ?')
  const putTable = query('INSERT OR IGNORE INTO engine_machines VALUES (?, ?)')
  const context = query<{ key: string; value: string }>(
    'SELECT key, value FROM engine_context WHERE run_id = ? ORDER BY rowid',
  )
  const putKey = query(`INSERT INTO engine_context VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET value = excluded.value`)
  const deleteKey = query('DELETE FROM engine_context WHERE run_id = ? AND key = ?')
  const fields = text('SELECT fields FROM engine_fields WHERE run_id = ?')
  const putFields = query('INSERT OR REPLACE INTO engine_fields VALUES (?, ?)')
  const transitions = query<TransitionRow>(`SELECT run_id AS runId, seq, at, from_state AS "from",
    to_state AS "to", outcome, label, caused_by AS "by", detail, changed, model
    FROM engine_transitions WHERE run_id = ? AND seq > ? ORDER BY seq`)
  const edgeCounts = query<EdgeCount>(`SELECT from_state AS "from", to_state AS "to", label,
    count(*) AS count FROM engine_transitions
    WHERE run_id = ? AND outcome NOT IN ('wait', 'signal', 'cancel', 'end', 'upgrade')
    GROUP BY from_state, to_state, label ORDER BY min(seq)`)
  const append = query(`INSERT INTO engine_transitions
    VALUES (@runId, @seq, @at, @from, @to, @outcome, @label, @by, @detail, @changed, @model)`)
  const step = text('SELECT result FROM engine_steps WHERE run_id = ? AND name = ?')
  const putStep = query('INSERT OR REPLACE INTO engine_steps VALUES (?, ?, ?)')
  const clearSteps = query('DELETE FROM engine_steps WHERE run_id = ?')
  const lease = query<LeaseHolder>('SELECT engine, pid, start FROM engine_leases WHERE root = ?')
  const putLease = query('INSERT OR REPLACE INTO engine_leases VALUES (?, ?, ?, ?)')
  const deleteLease = query('DELETE FROM engine_leases WHERE root = ?')

  return {
    // better-sqlite3's types lose the generic of the function that it wraps.
    transaction: <Result>(work: () => Result) => inTransaction.immediate(work) as Result,

    run: (id) => {
      const row = run.get(id)
      return row && runOf(row)
    },
    runs: (filter) => {
      const { where, values } = conditionsOf(filter)
      return query<EngineRunRow>(`${SELECT_RUNS} WHERE ${where} ORDER BY rowid`)
        .all(values)
        .map(runOf)
    },
    insertRun: (run) => {
      const { id, parent, root, machine, hash, createdAt, state, status } = run
      insertRun.run(id, parent, root, machine, hash, createdAt, state, status, progressOf(run))
    },
    updateRun: (run) =>
      void updateRun.run(run.hash, run.state, run.status, progressOf(run), run.id),

    table: (hash) => parse(table.get(hash)),
    putTable: (table) => void putTable.run(table.hash, JSON.stringify(table)),

    context: (runId) =>
      Object.fromEntries(context.all(runId).map(({ key, value }) => [key, JSON.parse(value)])),
    putContext: (runId, changes) => {
      for (const [key, value] of Object.entries(changes)) {
        if (value === undefined) deleteKey.run(runId, key)
        else putKey.run(runId, key, JSON.stringify(value))
      }
    },
    fields: (runId) => parse(fields.get(runId)) ?? {},
    putFields: (runId, fields) => void putFields.run(runId, JSON.stringify(fields)),

    transitions: (runId, afterSeq) =>
      transitions.all(runId, afterSeq).map((row) => ({ ...row, changed: JSON.parse(row.changed) })),
    edgeCounts: (runId) => edgeCounts.all(runId),
    appendTransition: (transition) =>
      void append.run({ ...transition, changed: JSON.stringify(transition.changed) }),

    step: (runId, name) => parse(step.get(runId, name)),
    putStep: (runId, name, value) => void putStep.run(runId, name, JSON.stringify({ value })),
    clearSteps: (runId) => void clearSteps.run(runId),

    lease: (root) => lease.get(root),
    putLease: (root, { engine, pid, start }) => void putLease.run(root, engine, pid, start),
    deleteLease: (root) => void deleteLease.run(root),
  }
}

const parse = <Value>(json: string | undefined): Value | undefined =>
  json === undefined ? undefined : JSON.parse(json)

const runOf = ({ progress, ...columns }: EngineRunRow): Run =>
  Object.assign(columns, JSON.parse(progress))

function progressOf(run: Run): string {
  const { visit, seq, wait, waited, received, woken, ledger, detail, resumeAt, updatedAt } = run
  const progress: Omit<Run, RunColumns> = {
    visit,
    seq,
    wait,
    waited,
    received,
    woken,
    ledger,
    detail,
    resumeAt,
    updatedAt,
  }
  return JSON.stringify(progress)
}

function conditionsOf(filter: RunFilter): { where: string; values: unknown[] } {
  const columns = (['parent', 'root', 'machine'] as const).filter(
    (key) => filter[key] !== undefined,
  )
  const status = filter.active ? "status IN ('running', 'waiting')" : 'TRUE'
  return {
    where: [status, ...columns.map((column) => `${column} IS ?`)].join(' AND '),
    values: columns.map((column) => filter[column]),
  }
}
