import type { Settings } from '../../shared/settings.ts'
import type { RunSummary } from '../../shared/views/run.ts'
import { blocksOf } from '../capacity/blocks.ts'
import { type Ceiling, reachedCeiling } from '../capacity/tokens.ts'
import type { Hindrance } from '../store/rows/dispatch.ts'
import type { BlockRow, ProviderRow } from '../store/rows/provider.ts'
import type { PullRequestRow } from '../store/rows/pull-request.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isUndo } from '../store/rows/task.ts'
import type { SlotRow } from '../store/rows/work.ts'
import { readSettings } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import { tasksOf } from '../tasks/rows.ts'
import { hasFailed, isActive, isOpen, type Task } from '../tasks/state.ts'

/** A run's rows at one moment. The scheduler acts on them and the console explains them. */
export interface RunRows {
  now: number
  settings: Settings
  run: RunRow
  tasks: Task[]
  byId: Map<string, Task>
  /** Under `halt`, no task of a later wave starts. */
  failedWave: number
  slots: SlotRow[]
  /** What keeps a check from the workers. */
  hindrance: Hindrance | undefined
  /** That has lasted for longer than a restart takes, so a person should know. */
  lacksWorkers: boolean
  blocks: BlockRow[]
  providers: ProviderRow[]
  /** Set while the run is paused with no tokens left. */
  ceiling: Ceiling | null
  pullRequest: PullRequestRow | undefined
  /** The run that this one is queued behind, unless that has been deleted. */
  predecessor: RunSummary | undefined
}

const PATIENCE_MS = 5 * 60_000

export function readRunRows(store: Store, runId: string): RunRows {
  const run = store.runs.require(runId)
  const tasks = tasksOf(store, runId)
  const failed = run.settings.failurePolicy === 'halt' ? tasks.filter(hasFailed) : []
  const now = store.now()
  const hindered = store.dispatches.of(runId).filter(({ hindrance }) => hindrance)
  return {
    now,
    settings: readSettings(store),
    run,
    tasks,
    byId: new Map(tasks.map((row) => [row.task.id, row])),
    failedWave: Math.min(...failed.map(({ wave }) => wave)),
    slots: store.slots.of(runId),
    hindrance: hindered[0]?.hindrance ?? undefined,
    lacksWorkers: hindered.some(({ hinderedAt }) => now - (hinderedAt ?? now) >= PATIENCE_MS),
    blocks: blocksOf(store, runId),
    providers: store.providers.all(),
    ceiling: run.paused ? reachedCeiling(store, run) : null,
    pullRequest: store.pullRequests.get(runId),
    predecessor: run.queued?.after ? store.index.get(run.queued.after.id) : undefined,
  }
}

export const canGoOn = ({ tasks, failedWave }: RunRows): boolean =>
  tasks.some(
    (task) => isActive(task) || (isOpen(task) && (task.wave <= failedWave || isUndo(task))),
  )
