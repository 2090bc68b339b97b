import type { Database } from './database.ts'

/** The transactions of the app's rows, and what it takes to know that rows read earlier still hold. */
export interface Connection {
  database: Database
  atomically<Value>(work: () => Value): Value
  /** Changes whenever rows may have changed other than by a table's own writes. */
  epoch(): string
  beginEpoch(): void
}

export function connect(database: Database): Connection {
  const transaction = database.transaction((work: () => unknown) => work())
  // SQLite changes it when another process has written.
  const dataVersion = database.prepare<[], number>('PRAGMA data_version').pluck()
  let own = 0
  return {
    database,
    atomically<Value>(work: () => Value): Value {
      try {
        // The transaction answers with what `work` does.
        return transaction.immediate(work) as Value
      } catch (error) {
        own++
        throw error
      }
    },
    epoch: () => `${dataVersion.get()}.${own}`,
    beginEpoch() {
      own++
    },
  }
}
