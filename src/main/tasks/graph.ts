import { isDeepStrictEqual } from 'node:util'
import { buildGraph, type PlanGraph } from '../../shared/plan/graph.ts'
import type { PlanTask } from '../../shared/plan/schema.ts'
import type { TaskRow } from '../store/rows/task.ts'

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
    task === known?.rows[at]?.task ||
    isDeepStrictEqual([task, waitsFor], [known?.rows[at]?.task, known?.rows[at]?.waitsFor])
  if (known?.rows.length === rows.length && rows.every(isSame)) return known.graph
  const graph = buildGraph({ tasks: rows.map(scheduledTask) })
  graphs.set(key, { rows, graph })
  return graph
}
