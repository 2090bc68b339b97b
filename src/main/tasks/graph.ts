import { isDeepStrictEqual } from 'node:util'
import { buildGraph, type PlanGraph } from '../../shared/plan/graph.ts'
import type { PlanTask } from '../../shared/plan/schema.ts'
import type { Range } from '../git/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { hasLanded, mergeOf } from './state.ts'

/** The run's own changes, without what an update brought in from the base. */
export function ownRange(store: Store, run: RunRow): Range {
  const merged = store.tasks
    .of(run.id)
    .filter(hasLanded)
    .flatMap((task) => mergeOf(task) ?? [])
  return { from: merged.at(-1) ?? run.base.commit, to: run.head }
}

export const agentOf = (run: RunRow, task: TaskRow): string =>
  task.agent ?? task.task.agent ?? run.settings.agent

/** The id of the engine's run for an attempt at a task. */
export const attemptId = ({ id, attempt }: Pick<TaskRow, 'id' | 'attempt'>): string =>
  `${id}/${attempt}`

export const waveCountOf = (tasks: readonly TaskRow[]): number =>
  tasks.reduce((count, { wave }) => Math.max(count, wave + 1), 0)

/** With dependencies as they stood at approval, so that a task added later gives an earlier one no new ones. */
export const scheduledTask = ({ task, waitsFor }: TaskRow): PlanTask => ({
  ...task,
  dependsOn: waitsFor,
  reads: [],
})

const graphs = new WeakMap<object, { rows: readonly TaskRow[]; graph: PlanGraph }>()

/** Kept for as long as every task is as it was. */
export function graphOf(rows: readonly TaskRow[]): PlanGraph {
  const key = rows.at(-1)?.task ?? rows
  const known = graphs.get(key)
  const isSame = ({ task, waitsFor }: TaskRow, at: number): boolean =>
    isDeepStrictEqual([task, waitsFor], [known?.rows[at]?.task, known?.rows[at]?.waitsFor])
  if (known?.rows.length === rows.length && rows.every(isSame)) return known.graph
  const graph = buildGraph({ tasks: rows.map(scheduledTask) })
  graphs.set(key, { rows, graph })
  return graph
}
