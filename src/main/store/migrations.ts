import { APP_TABLES } from './app-tables.ts'
import { ENGINE_TABLES } from './engine-tables.ts'

// SQL scripts in order; a database's `user_version` counts those that it has had. Only append, and
// append a change to the engine's tables to both lists.

/** For a program that uses the library. */
export const ENGINE_MIGRATIONS: readonly string[] = [ENGINE_TABLES]

export const APP_MIGRATIONS: readonly string[] = [ENGINE_TABLES, APP_TABLES]
