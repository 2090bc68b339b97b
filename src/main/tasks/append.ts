import { InputError } from '../../shared/input-error.ts'
import { planSchema, type PlanTask } from '../../shared/plan/schema.ts'
import { quoteTitle } from '../../shared/wording.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { waveCountOf } from './graph.ts'
import { addTask, tasksOf } from './rows.ts'
import { hasFailed, type Task, waitsToStart } from './state.ts'

export const CANCELLED =
  'The run was cancelled. To start a new one from its plan, choose Run again in its History, or type `downbeat again RUN`.'

export type TaskDraft = Pick<PlanTask, 'title' | 'description'> & Partial<PlanTask>

const PREFIXES: Record<TaskRow['origin']['kind'], string> = {
  plan: 'plan',
  comment: 'follow-up',
  requirement: 'follow-up',
  ci: 'follow-up',
  thread: 'follow-up',
  update: 'update',
  pushed: 'update',
  undo: 'undo',
}

export function whyNoMoreTasks({ run, tasks }: { run: RunRow; tasks: Task[] }): string | false {
  if (run.cancelled) return CANCELLED
  if (run.approved === null || run.replan)
    return 'Tasks can be added only while a plan is approved.'
  const failed = tasks.find(hasFailed)
  if (!failed || run.settings.failurePolicy !== 'halt') return false
  return `${quoteTitle(failed.task)} has failed, and holds up later work. Retry or skip it first.`
}

/** Adds a task that no plan has. Added tasks share a last wave, unless that has begun to end. */
export function appendTask(
  store: Store,
  run: RunRow,
  origin: TaskRow['origin'],
  draft: TaskDraft,
): TaskRow {
  const tasks = tasksOf(store, run.id)
  // No failure holds up an undo: what is undone may be its very cause.
  const refusal = whyNoMoreTasks({ run, tasks: origin.kind === 'undo' ? [] : tasks })
  if (refusal) throw new InputError(refusal)
  const prefix = PREFIXES[origin.kind]
  let number = 1
  while (tasks.some(({ task }) => task.id === `${prefix}-${number}`)) number++
  const task = planSchema.shape.tasks.element.parse({
    id: `${prefix}-${number}`,
    size: 'S',
    ...draft,
  })
  const last = tasks.at(-1)
  const sharesWave =
    last && PREFIXES[last.origin.kind] === prefix && last.attempt === 0 && waitsToStart(last)
  const wave = sharesWave ? last.wave : waveCountOf(tasks)
  return addTask(store, run.id, { task, wave, origin, waitsFor: [] })
}
