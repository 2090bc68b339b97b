import { buildGraph, type PlanGraph } from '../../shared/plan/graph.ts'
import type { PlanTask } from '../../shared/plan/schema.ts'
import type { Range } from '../git/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'

export const tasksOf = (store: Store, runId: string): TaskRow[] =>
  store.tasks.of(runId).filter(({ state }) => state !== 'dropped')

/** The run's own changes, without what an update brought in from the base. */
export function ownRange(store: Store, run: RunRow): Range {
  const update = tasksOf(store, run.id).findLast(
    ({ state, mergeOf }) => state === 'landed' && mergeOf,
  )
  return { from: update?.mergeOf ?? run.base.commit, to: run.head }
}

export const isOpen = ({ state }: TaskRow): boolean => state === 'queued' || state === 'active'

export const agentOf = (run: RunRow, task: TaskRow): string =>
  task.agent ?? task.task.agent ?? run.settings.agent

/** The id of the engine's run for an attempt at a task. */
export const attemptId = ({ id, attempt }: Pick<TaskRow, 'id' | 'attempt'>): string =>
  `${id}/${attempt}`

export const waveCountOf = (tasks: readonly TaskRow[]): number =>
  tasks.reduce((count, { wave }) => Math.max(count, wave + 1), 0)

export type NewTask = Pick<TaskRow, 'task' | 'wave' | 'waitsFor'> &
  Partial<Pick<TaskRow, 'mergeOf'>>

export function addTask(
  store: Store,
  runId: string,
  task: NewTask,
  number = store.tasks.of(runId).length + 1,
): TaskRow {
  return store.tasks.put({
    id: `${runId}/${number}`,
    runId,
    agent: null,
    mergeOf: null,
    state: 'queued',
    why: null,
    blocked: false,
    attempt: 0,
    hold: null,
    notes: [],
    handedBack: false,
    accepted: [],
    base: null,
    work: null,
    litter: [],
    conflicted: [],
    staleLockfiles: [],
    lastFailed: null,
    landing: null,
    summary: '',
    denials: [],
    files: [],
    conflicts: 0,
    workedMs: null,
    ...task,
  })
}

/** With dependencies as they stood at approval, so that a task added later gives an earlier one no new ones. */
export const scheduledTask = ({ task, waitsFor }: TaskRow): PlanTask => ({
  ...task,
  dependsOn: waitsFor,
  reads: [],
})

let latest: { key: string; graph: PlanGraph } | undefined

/** Tasks are only ever added or dropped, so the last row and the count tell whether the graph has changed. */
export function graphOf(tasks: readonly TaskRow[]): PlanGraph {
  const key = `${tasks.at(-1)?.id}:${tasks.length}`
  if (latest?.key !== key) latest = { key, graph: buildGraph({ tasks: tasks.map(scheduledTask) }) }
  return latest.graph
}
