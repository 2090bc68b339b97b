import { EventEmitter } from 'node:events'
import type { ZodType } from 'zod'
import { connect } from './connection.ts'
import type { Database } from './database.ts'
import { type DispatchRow, dispatchRowSchema } from './rows/dispatch.ts'
import * as local from './rows/local.ts'
import {
  type BlockRow,
  blockRowSchema,
  type ProviderRow,
  providerRowSchema,
} from './rows/provider.ts'
import { type PullRequestRow, pullRequestRowSchema } from './rows/pull-request.ts'
import * as run from './rows/run.ts'
import { type TaskRow, taskRowSchema } from './rows/task.ts'
import * as work from './rows/work.ts'
import { openRunIndex, type RunIndex } from './run-index.ts'
import { openTable, type Table } from './table.ts'

/** The app's rows. They share the engine's database, and so its transactions. */
export interface Store {
  index: RunIndex
  runs: Table<run.RunRow>
  events: Table<run.EventRow>
  comments: Table<run.CommentRow>
  notifications: Table<run.NotificationRow>
  pullRequests: Table<PullRequestRow>
  /** Written only through `writeTask`, by tasks/rows.ts. */
  tasks: Omit<Table<TaskRow>, 'put' | 'patch' | 'remove'>
  writeTask(row: TaskRow): TaskRow
  calls: Table<work.CallRow>
  checks: Table<work.CheckRow>
  dispatches: Table<DispatchRow>
  slots: Table<work.SlotRow>
  worktrees: Table<work.WorktreeRow>
  providers: Table<ProviderRow>
  blocks: Table<BlockRow>
  drafts: Table<local.DraftRow>
  passes: Table<local.PassRow>
  repositories: Table<local.RepositoryRow>
  locks: Table<local.LockRow>
  preferences: Table<local.PreferenceRow>
  /** The wall clock, in epoch milliseconds. Whatever stamps a row or compares with one reads this. */
  now(): number
  atomically<Value>(work: () => Value): Value
  /** The same for as long as no row of a run has changed. */
  version(): string
  /** Fires inside the transaction that writes, so a listener must only schedule its work. */
  changes: EventEmitter<{ change: [] }>
  /** Fires `change` if another process has written since the last look. */
  lookForChanges(): void
}

export function openStore(database: Database, now: () => number): Store {
  const changes = new EventEmitter<{ change: [] }>().setMaxListeners(0)
  const connection = connect(database)
  let writes = 0
  const announce = (): void => {
    writes++
    changes.emit('change')
  }
  const index = openRunIndex(connection, announce)
  const touch = (runId: string | null): void => (runId ? index.touch(runId) : announce())
  const table = <Row extends { id: string }>(
    name: string,
    schema: ZodType<Row>,
    onWrite = touch,
  ): Table<Row> => openTable(connection, name, schema, onWrite)

  const tasks = table('tasks', taskRowSchema)
  let seen = connection.epoch()

  return {
    index,
    runs: table('runs', run.runRowSchema),
    events: table('events', run.eventRowSchema),
    comments: table('comments', run.commentRowSchema),
    notifications: table('notifications', run.notificationRowSchema),
    pullRequests: table('pull_requests', pullRequestRowSchema),
    tasks,
    writeTask: (row) => tasks.put(row),
    calls: table('calls', work.callRowSchema),
    checks: table('checks', work.checkRowSchema),
    dispatches: table('dispatches', dispatchRowSchema),
    slots: table('slots', work.slotRowSchema),
    worktrees: table('worktrees', work.worktreeRowSchema),
    providers: table('providers', providerRowSchema),
    blocks: table('blocks', blockRowSchema),
    // A keystroke in a draft is no news about its run.
    drafts: table('drafts', local.draftRowSchema, () => {}),
    passes: table('proofs', local.passRowSchema),
    repositories: table('repositories', local.repositoryRowSchema),
    locks: table('locks', local.lockRowSchema),
    preferences: table('preferences', local.preferenceRowSchema),
    now,
    atomically: (work) => connection.atomically(work),
    version: () => `${connection.epoch()}.${writes}`,
    changes,
    lookForChanges() {
      const epoch = connection.epoch()
      if (epoch !== seen) announce()
      seen = epoch
    },
  }
}
