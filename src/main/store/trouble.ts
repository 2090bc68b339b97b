import { existsSync } from 'node:fs'
import { messageOf } from '../../shared/message-of.ts'
import { recordEvent } from './history.ts'
import type { RunRow } from './rows/run.ts'
import type { Store } from './store.ts'

export type Trouble = NonNullable<RunRow['trouble']>

export function reportTrouble(store: Store, runId: string, trouble: Trouble): void {
  store.atomically(() => {
    if (store.runs.require(runId).trouble) return
    store.runs.patch(runId, { trouble })
    recordEvent(store, { runId }, `Paused: ${trouble.title} ${trouble.detail}`)
  })
}

/** Without its repository, a run fails in words that are about something else. */
export const causeOf = ({ repo }: RunRow, error: unknown): string =>
  existsSync(repo.commonDir)
    ? messageOf(error).replace(/(?<![.!?])$/, '.')
    : `The repository is no longer at ${repo.root}. If it was moved, move it back.`
