import { z } from 'zod'
import type { Hold } from '../../shared/views/task.ts'
import type { Bench } from '../checks/execute.ts'
import { wait, type Waiting } from '../engine/outcome.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { claimWorktree } from '../workspace/worktrees.ts'
import { readTask, tellTask } from './rows.ts'
import { type Task, taskIsHalted } from './state.ts'

export interface TaskSeed {
  /** The task's row, which holds everything that people and other tasks also need to see. */
  row: string
  repairBudget: number
}

export const requiresRow = z.object({ row: z.string() })

/** The rows as a node finds them. `halted` reads them anew each time. */
export interface TaskVisit extends Bench {
  task: Task
}

export function visitTask(
  tools: Tools<'store' | 'home'>,
  row: string,
  signal: AbortSignal,
): TaskVisit {
  const { runs, tasks } = tools.store
  const task = readTask(tools.store, row)
  const run = runs.require(task.runId)
  const halted = (): boolean => taskIsHalted(runs.require(run.id), tasks.require(row))
  return {
    run,
    task,
    signal,
    halted,
    worktree: claimWorktree(tools, run.id, row),
    stage: 'task',
    tasks: [row],
  }
}

export const mustWaitForPerson = (run: RunRow, task: TaskRow): boolean =>
  taskIsHalted(run, task) || run.trouble !== null

export function holdTask({ store }: Tools<'store'>, task: TaskRow, hold: Hold): Waiting {
  tellTask(store, task.id, { type: 'held', hold })
  return wait('person')
}
