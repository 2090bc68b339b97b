import { mkdirSync, realpathSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { messageOf } from '../../shared/message-of.ts'
import { errorCode } from '../process/error-code.ts'
import { type Database, openDatabase } from '../store/database.ts'
import { APP_MIGRATIONS } from '../store/migrations.ts'
import { type Log, openLog } from './log.ts'

const NO_ROOM = /^(ENOSPC|EDQUOT|SQLITE_FULL)/
// Node's recursive mkdir reports a read-only file system as ENOENT.
const NO_WRITING = /^(EROFS|ENOENT|EACCES|EPERM|SQLITE_(READONLY|CANTOPEN))/
const NO_FOLDER = /^(EEXIST|ENOTDIR)/

export function openDataFolder(folder: string): { home: string; database: Database; log: Log } {
  try {
    // Transcripts and worktrees hold the user's code.
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const home = realpathSync(folder)
    const database = openDatabase(join(home, 'downbeat.db'), APP_MIGRATIONS)
    return { home, database, log: openLog(home) }
  } catch (error) {
    throw explain(folder, error)
  }
}

/** For the error of a command. Only the database is sure to be in the data folder. */
export const explainWriteFault = (home: string, error: unknown): unknown =>
  errorCode(error)?.startsWith('SQLITE_') ? explain(home, error) : error

/** Names the folder and the cause, which SQLite's own messages leave out. Any other error is returned as it is. */
function explain(folder: string, error: unknown): unknown {
  const fault = faultOf(folder, errorCode(error) ?? '')
  if (!fault) return error
  return new InputError(
    `Downbeat cannot write to its data folder ${folder}: ${fault.cause} (${messageOf(error)}). ` +
      `Nothing in it is lost. ${fault.remedy}, or set DOWNBEAT_HOME to another folder.`,
    { cause: error },
  )
}

function faultOf(folder: string, code: string): { cause: string; remedy: string } | null {
  const isIoError = code.startsWith('SQLITE_IOERR')
  // With no room for its shared memory, SQLite reports a mere I/O error.
  if (NO_ROOM.test(code) || (isIoError && statfsSync(folder).bavail === 0))
    return { cause: 'the disk is full', remedy: 'Free some space' }
  if (NO_WRITING.test(code))
    return { cause: 'it is read-only or out of reach', remedy: 'Make it and its files writable' }
  if (NO_FOLDER.test(code)) return { cause: 'a file is in the way', remedy: 'Move that file' }
  return isIoError ? { cause: 'the disk failed', remedy: 'Check the disk' } : null
}
