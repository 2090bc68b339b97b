import { InputError } from '../../shared/input-error.ts'
import type { RunAction } from '../../shared/views/run.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { CANCELLED } from '../tasks/append.ts'
import type { TaskMachine } from '../tasks/pipeline.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { tasksOf } from '../tasks/rows.ts'
import type { Task } from '../tasks/state.ts'
import type { AppOptions } from './app.ts'
import type { ConductorMachine } from './conductor.ts'
import type { Driver } from './driver.ts'
import { requireAllowed } from './run-rules.ts'
import { noSuchRun, refreshSummary, requireSummary } from './views/summary.ts'

/** What the views of a run are made from. */
export interface Viewer extends Tools {
  taskMachine: TaskMachine
}

/** What the handlers of commands and queries work with. */
export interface Backend extends Viewer, Pick<AppOptions, 'surface'> {
  conductor: ConductorMachine
  driver: Driver
  /** Aborts when the app closes. */
  closing: AbortSignal
}

export function requireRun({ store }: Tools<'store'>, runId: string): RunRow {
  const run = store.runs.get(runId)
  if (!run) throw noSuchRun(runId)
  return run
}

export function requireTask(
  tools: Tools<'store'>,
  { runId, taskId }: { runId: string; taskId: string },
): Task {
  const task = tasksOf(tools.store, requireRun(tools, runId).id).find(
    ({ task }) => task.id === taskId,
  )
  if (!task) throw new InputError(`The run has no task "${taskId}".`)
  return task
}

/**
 * A person's decision about a run: one transaction that checks it, writes the rows and adds the
 * sentence that `decide` returns to the history. The holder of the lease does the rest.
 */
export function decide(
  backend: Backend,
  runId: string,
  change: (run: RunRow) => string,
  task?: TaskRow,
): void {
  const { store, surface } = backend
  store.atomically(() => {
    recordEvent(store, task ?? { runId }, change(requireRun(backend, runId)), surface)
    refreshSummary(backend, runId, false)
  })
}

/** `decide`, if the run's rules allow the action. */
export function act(
  backend: Backend,
  runId: string,
  action: RunAction,
  change: (run: RunRow) => string,
): void {
  decide(backend, runId, (run) => {
    requireAllowed(backend, runId, action)
    return change(run)
  })
}

/** `act`, for a change that leaves a driver nothing to do. A run at rest stays so, and is not shown as at work. */
export function arrange(
  backend: Backend,
  runId: string,
  action: RunAction,
  change: (run: RunRow) => string,
): void {
  const { store, surface } = backend
  store.atomically(() => {
    requireAllowed(backend, runId, action)
    recordEvent(store, { runId }, change(requireRun(backend, runId)), surface)
    refreshSummary(backend, runId, requireSummary(store, runId).settled)
  })
}

export function refuseIfCancelled({ cancelled }: RunRow): void {
  if (cancelled) throw new InputError(CANCELLED)
}
