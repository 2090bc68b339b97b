import { Engine, type EngineOptions } from '../engine/engine.ts'
import { isAlive, ownIdentity } from '../process/identity.ts'
import { type Database, openDatabase } from './database.ts'
import { createEngineStore } from './engine-store.ts'

export interface SqliteEngineOptions extends Omit<EngineOptions, 'store' | 'processes'> {
  /** From `openDatabase`, and the caller's to close. By default, one in memory. */
  database?: Database
}

/** An engine on SQLite, whose leases last as long as their holders' processes. */
export const createEngine = ({
  database = openDatabase(':memory:'),
  ...options
}: SqliteEngineOptions = {}): Engine =>
  new Engine({
    ...options,
    store: createEngineStore(database),
    processes: { self: ownIdentity, isAlive },
  })
