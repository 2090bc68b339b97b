import type { Database } from 'better-sqlite3'
import { APP_TABLES, DISPATCHES, NOTIFICATIONS, PULL_REQUESTS } from './app-tables.ts'
import { ENGINE_TABLES } from './engine-tables.ts'
import { migrateTaskStates } from './migrate-task-states.ts'

// Changes in order; a database's `user_version` counts those that it has had. Only append, and
// append a change to the engine's tables to both lists.

/** An SQL script, or a function for what SQL would say badly. */
export type Migration = string | ((database: Database) => void)

/** For a program that uses the library. */
export const ENGINE_MIGRATIONS: readonly string[] = [ENGINE_TABLES]

export const APP_MIGRATIONS: readonly Migration[] = [
  ENGINE_TABLES,
  APP_TABLES,
  migrateTaskStates,
  PULL_REQUESTS,
  NOTIFICATIONS,
  DISPATCHES,
]
