import { z } from 'zod'
import type { Hold } from '../../shared/views/task.ts'
import { defineNode, type Node } from '../engine/node.ts'
import { type NodeOutcome, ok, repair, wait, type Waiting } from '../engine/outcome.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskFailure } from '../store/rows/task-state.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { readTask, tellTask } from './rows.ts'
import { hasLanded, isHandedBack, type Task } from './state.ts'
import type { Bench } from '../checks/execute.ts'
import type { Fleet } from '../store/tools.ts'
import { taskIsHalted } from '../capacity/halts.ts'
import { claimWorktree } from '../workspace/worktrees.ts'
import { type Traits, withTraits } from './traits.ts'
import { workingTree } from '../workspace/work.ts'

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

export function visitTask(fleet: Fleet, row: string, signal: AbortSignal): TaskVisit {
  const { runs, tasks } = fleet.store
  const task = readTask(fleet.store, row)
  const run = runs.require(task.runId)
  const halted = (): boolean => taskIsHalted(runs.require(run.id), tasks.require(row))
  return {
    run,
    task,
    signal,
    halted,
    worktree: claimWorktree(fleet, run.id, row),
    stage: 'task',
    tasks: [row],
  }
}

export const mustWaitForPerson = (run: RunRow, task: TaskRow): boolean =>
  taskIsHalted(run, task) || run.trouble !== null

export function holdTask({ store }: Fleet, task: TaskRow, hold: Hold): Waiting {
  tellTask(store, task.id, { type: 'held', hold })
  return wait('person')
}

export type GateOutcome = NodeOutcome<object, TaskFailure>
export type GateCheck = Node<{ row: string }, object, TaskFailure>

interface GateStep extends Partial<Traits> {
  name: string
  passed: string
  /** It saves the worktree itself, so an edit by hand need not send the gate back to its start. */
  takesSnapshot?: boolean
}

/** A check that first yields to whatever a person has said or done since the gate began. */
export function gateCheck(
  fleet: Fleet,
  { name, takesSnapshot = false, ...traits }: GateStep,
  check: (visit: TaskVisit) => Promise<GateOutcome>,
): GateCheck {
  const attention = (summary: string): GateOutcome =>
    repair({ kind: 'attention', summary }, { free: true })
  return withTraits(
    { holdsSlot: false, shown: () => ({}), ...traits },
    defineNode({
      name,
      requires: requiresRow,
      async run({ row }, { signal, waited }): Promise<GateOutcome> {
        // What has landed is past anyone's reach, and has given up its worktree.
        if (hasLanded(fleet.store.tasks.require(row))) return ok()
        const visit = visitTask(fleet, row, signal)
        const { run, task } = visit
        if (mustWaitForPerson(run, task)) return wait('person')
        if (task.notes.length > 0) return attention('The conductor sent a note.')
        const wasEdited = async (): Promise<boolean> =>
          waited?.name === 'person' && (await workingTree(visit)) !== task.work?.tree
        if (!takesSnapshot && (isHandedBack(task) || (await wasEdited()))) {
          return attention('The worktree was changed by hand.')
        }
        const hasNotes = (): boolean => fleet.store.tasks.require(row).notes.length > 0
        return check({ ...visit, halted: () => visit.halted() || hasNotes() })
      },
    }),
  )
}
