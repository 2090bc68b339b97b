import { InputError } from '../../shared/input-error.ts'
import { recordEvent } from '../store/history.ts'
import type { Progress, TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { type Task, withBlockers } from './state.ts'
import type { Decision, Occurrence } from './step/events.ts'
import { step } from './step/step.ts'

// The only module that writes a task's row, and it writes what `step` answers.

/** The run's tasks, without those that a later plan has replaced. */
export const tasksOf = (store: Store, runId: string): Task[] =>
  withBlockers(
    store.runs.require(runId),
    store.tasks.of(runId).filter(({ state }) => state.is !== 'dropped'),
  )

export function readTask(store: Store, id: string): Task {
  const row = store.tasks.require(id)
  const mayBeBlocked = ['queued', 'undone'].includes(row.state.is) && row.waitsFor.length > 0
  const listed = mayBeBlocked && tasksOf(store, row.runId).find((task) => task.id === id)
  return listed || { ...row, blockedBy: null }
}

type NewTask = Pick<TaskRow, 'task' | 'origin' | 'wave' | 'waitsFor'>

export function addTask(
  store: Store,
  runId: string,
  task: NewTask,
  number = store.tasks.of(runId).length + 1,
): TaskRow {
  return store.writeTask(freshTask(runId, number, task))
}

/** Gives a fork the tasks that landed in its original, with their evidence and none of their cost. */
export const inheritTasks = (store: Store, runId: string, rows: readonly TaskRow[]): TaskRow[] =>
  rows.map((row, at) =>
    store.writeTask({
      ...row,
      id: `${runId}/${at + 1}`,
      runId,
      attempt: 0,
      notes: [],
      answers: [],
      litter: [],
      undoneCommits: [],
      conflicts: 0,
      workedMs: null,
    }),
  )

export function freshTask(runId: string, number: number, task: NewTask): TaskRow {
  return {
    id: `${runId}/${number}`,
    runId,
    agent: null,
    state: { is: 'queued', handedBack: false },
    attempt: 0,
    notes: [],
    answers: [],
    consents: [],
    base: null,
    work: null,
    litter: [],
    conflicted: [],
    staleLockfiles: [],

    trial: null,
    review: null,
    told: [],
    unfinished: null,
    lastFailed: null,
    summary: '',
    denials: [],
    refusals: [],
    files: [],
    conflicts: 0,
    undoneCommits: [],
    workedMs: null,
    ...task,
  }
}

/** Answers with the task as it then is, which is as it was if the news came too late. */
export function tellTask(store: Store, id: string, event: Occurrence): Task {
  return store.atomically(() => {
    const before = readTask(store, id)
    const result = step(before, event)
    if ('refused' in result) return before
    store.writeTask(result.task)
    if (result.said) recordEvent(store, before, result.said)
    return result.task
  })
}

export const recordProgress = (store: Store, id: string, changes: Partial<Progress>): Task =>
  tellTask(store, id, { type: 'progressed', changes })

/** Answers with the line for the history, which the caller signs. Call it inside a transaction. */
export function decideOnTask(store: Store, id: string, decision: Decision): string {
  const before = readTask(store, id)
  const result = step(before, decision)
  if ('refused' in result) throw new InputError(result.refused)
  store.writeTask(result.task)
  if (result.task.state.is === 'queued' && before.state.is !== 'queued') {
    for (const { id: other, state } of store.tasks.of(before.runId))
      if (state.is === 'undone' && state.with === before.task.id)
        tellTask(store, other, { type: 'redone' })
  }
  return result.said ?? ''
}
