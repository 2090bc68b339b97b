import { slotsToKeep, tasksToStart } from '../../shared/plan/schedule.ts'
import { requestSlot } from '../capacity/slots.ts'
import { isUndo, type TaskRow } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { graphOf } from '../tasks/graph.ts'
import type { TaskMachine } from '../tasks/pipeline.ts'
import { taskOfOwner } from '../tasks/review/owner.ts'
import { tellTask } from '../tasks/rows.ts'
import {
  agentOf,
  attemptId,
  hasLanded,
  holdOf,
  isActive,
  type Task,
  waitsToStart,
} from '../tasks/state.ts'
import { closedBy, obstacleTo } from './obstacles.ts'
import type { RunRows } from './run-rows.ts'

/** Starts the tasks that the score's own scheduling function picks. `busy` ones are still being put away. */
export function startTasks(
  { store, engine }: Tools<'store' | 'engine'>,
  rows: RunRows,
  machine: TaskMachine,
  busy: (task: TaskRow) => boolean,
): void {
  const { run, tasks, slots, byId } = rows
  const ids = (which: (task: Task) => boolean): Set<string> =>
    new Set(tasks.filter(which).map(({ task }) => task.id))
  const isReady = (task: Task): boolean =>
    waitsToStart(task) && !busy(task) && !obstacleTo(rows, task)
  function start({ id }: TaskRow): void {
    const task = tellTask(store, id, { type: 'started' })
    const seed = { row: id, repairBudget: run.settings.repairBudget }
    engine.start(machine, seed, { id: attemptId(task), parent: run.id })
    if (!isUndo(task)) requestSlot(store, run.id, id, agentOf(run, task))
  }

  // An undo takes no slot, so it waits for none.
  for (const task of tasks) if (isUndo(task) && isReady(task)) start(task)
  // A task that waits for a closed provider leaves its place to those of the other.
  const inUse = slots.filter(
    ({ agent, granted }) => agent !== null && (granted || !closedBy(rows, agent)),
  )
  const freeSlots = run.settings.agents - inUse.length
  if (freeSlots <= 0) return
  const mayStart = ids((task) => !isUndo(task) && isReady(task))
  if (mayStart.size === 0) return

  const graph = graphOf(tasks)
  const state = { done: ids(hasLanded), holding: ids(isActive), mayStart, freeSlots }
  const withAgent = new Set(slots.flatMap(({ id, agent }) => (agent ? taskOfOwner(id) : [])))
  const kept =
    run.settings.scheduling === 'waves'
      ? 0
      : slotsToKeep(graph, state, {
          landing: [...ids((task) => isActive(task) && !holdOf(task) && !withAgent.has(task.id))],
          waiting: ids(waitsToStart),
          agents: run.settings.agents,
        })
  for (const id of tasksToStart(graph, { ...state, freeSlots: freeSlots - kept })) {
    const queued = byId.get(id)
    if (queued) start(queued)
  }
}
