import { mkdirSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { ENGINE_MIGRATIONS, type Migration } from './migrations.ts'
import { isSealed } from './seal.ts'
import Sqlite from 'better-sqlite3'

export type Database = Sqlite.Database

/** "DnBt", in the header field that SQLite keeps for telling applications' files apart. */
const APPLICATION_ID = 0x446e4274
const BUSY_TIMEOUT_MS = 10_000

/** Opens or creates the database and brings it up to date. A file that it refuses is left as it is. */
export function openDatabase(
  file: string,
  migrations: readonly Migration[] = ENGINE_MIGRATIONS,
): Database {
  if (file !== ':memory:') {
    mkdirSync(dirname(file), { recursive: true })
    // SQLite takes a file of exactly one byte for an empty one, and writes over it.
    if (statSync(file, { throwIfNoEntry: false })?.size === 1) throw damaged(file, 'one byte long')
  }
  const untouched = isSealed(file)
  const database = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS })
  try {
    const version = database.transaction(() => usableVersion(database, migrations))()
    if (!untouched || version < migrations.length) assertIntact(database)
    switchToWriteAheadLog(database)
    // better-sqlite3 lowers this to NORMAL under WAL, which can lose the last commits to a power cut.
    database.pragma('synchronous = FULL')
    // On macOS a plain fsync leaves the commit in the drive's cache.
    database.pragma('fullfsync = ON')
    // Syncing a log that is still growing costs more than syncing one that is being reused.
    database.pragma('wal_autocheckpoint = 128')
    database.pragma('foreign_keys = ON')
    if (version < migrations.length) migrate(database, migrations)
    return database
  } catch (error) {
    database.close()
    throw hasCode(error, /^SQLITE_(NOTADB|CORRUPT)/) ? damaged(file, error.message) : error
  }
}

function usableVersion(database: Database, migrations: readonly Migration[]): number {
  const version = Number(database.pragma('user_version', { simple: true }))
  const isOurs = database.pragma('application_id', { simple: true }) === APPLICATION_ID
  if (!isOurs && database.prepare('SELECT 1 FROM sqlite_schema').get()) {
    throw new InputError(
      `${database.name} is another program's database, and was left as it is. Choose another file.`,
    )
  }
  if (version > migrations.length) {
    throw new InputError(
      `${database.name} was written by a newer version of Downbeat, and was left as it is. ` +
        'Update Downbeat to open it.',
    )
  }
  return version
}

function assertIntact(database: Database): void {
  const verdict = String(database.pragma('quick_check(1)', { simple: true }))
  if (verdict !== 'ok') throw damaged(database.name, verdict.replace(/\s+/g, ' '))
}

/** Changing the journal mode ignores the busy timeout, and two processes may create a file at once. */
function switchToWriteAheadLog(database: Database): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS
  for (;;) {
    try {
      database.pragma('journal_mode = WAL')
      return
    } catch (error) {
      if (!hasCode(error, /^SQLITE_BUSY/) || performance.now() > deadline) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    }
  }
}

function migrate(database: Database, migrations: readonly Migration[]): void {
  database
    .transaction(() => {
      // Read again under the write lock: another process may have got here first.
      const version = usableVersion(database, migrations)
      if (version === migrations.length) return
      if (version > 0) backUp(database.name, version)
      for (const migration of migrations.slice(version)) {
        if (typeof migration === 'string') database.exec(migration)
        else migration(database)
      }
      database.pragma(`application_id = ${APPLICATION_ID}`)
      database.pragma(`user_version = ${migrations.length}`)
    })
    .immediate()
}

/** VACUUM cannot run in a transaction, so a second connection reads while the first holds the lock. */
function backUp(file: string, version: number): void {
  const reader = new Sqlite(file, { readonly: true })
  try {
    reader.prepare('VACUUM INTO ?').run(`${file}.v${version}-${Date.now()}.backup`)
  } finally {
    reader.close()
  }
}

const hasCode = (error: unknown, code: RegExp): error is Error =>
  error instanceof Sqlite.SqliteError && code.test(error.code)

const damaged = (file: string, cause: string): InputError =>
  new InputError(
    `${file} is damaged (${cause}), and was left as it is. ` +
      'Restore a backup over it, or move it away to start afresh.',
  )
