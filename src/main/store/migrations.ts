import { APP_TABLES } from './app-tables.ts'
import { ENGINE_TABLES } from './engine-tables.ts'

/** SQL scripts in order; a database's `user_version` counts those that it has had. Only append. */
export const MIGRATIONS: readonly string[] = [ENGINE_TABLES, APP_TABLES]
