import { tasksToStart } from '../../shared/plan/schedule.ts'
import { quoteTitle } from '../../shared/wording.ts'
import type { Machine } from '../engine/machine.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { recordEvent } from './events.ts'
import type { Fleet } from './fleet.ts'
import { closedBy, obstacleTo, type Situation } from './obstacles.ts'
import { requestSlot } from './slots.ts'
import type { TaskSeed } from './task/visit.ts'
import { agentOf, attemptId, graphOf } from './tasks.ts'

/** Starts the tasks that the score's own scheduling function picks. `busy` ones are still being put away. */
export function startTasks(
  { store, engine }: Fleet,
  situation: Situation,
  machine: Machine<TaskSeed, TaskSeed>,
  busy: (task: TaskRow) => boolean,
): void {
  const { run, tasks, slots, byId } = situation
  const ids = (which: (task: TaskRow) => boolean): Set<string> =>
    new Set(tasks.filter(which).map(({ task }) => task.id))
  // A task that waits for a closed provider leaves its place to those of the other.
  const inUse = slots.filter(
    ({ agent, granted }) => agent !== null && (granted || !closedBy(situation, agent)),
  )
  const freeSlots = run.settings.agents - inUse.length
  if (freeSlots <= 0) return
  const mayStart = ids(
    (task) => task.state === 'queued' && !busy(task) && !obstacleTo(situation, task),
  )
  if (mayStart.size === 0) return

  const done = ids(({ state }) => state === 'landed')
  const holding = ids(({ state }) => state === 'active')
  for (const id of tasksToStart(graphOf(tasks), { done, holding, mayStart, freeSlots })) {
    const queued = byId.get(id)
    if (!queued) continue
    const task = store.tasks.put({
      ...queued,
      state: 'active',
      attempt: queued.attempt + 1,
      landing: null,
      lastFailed: null,
    })
    const seed = { row: task.id, repairBudget: run.settings.repairBudget }
    engine.start(machine, seed, { id: attemptId(task), parent: run.id })
    requestSlot(store, run.id, task.id, agentOf(run, task))
  }
}

/** Skips what can no longer run, and brings back what can again. Waves are in order, so one pass is enough. */
export function skipBlockedTasks({ store }: Fleet, { run, tasks, byId }: Situation): void {
  // A failure is final once the conductor graph has moved past its wave, and so past its retries.
  const isLost = ({ state, wave }: TaskRow): boolean =>
    state === 'skipped' ||
    (state === 'failed' && run.settings.failurePolicy === 'continue' && wave < run.admitted)
  const current = new Map(byId)
  for (const task of tasks
    .filter(({ state, blocked }) => state === 'queued' || blocked)
    .sort((a, b) => a.wave - b.wave)) {
    const lost = task.waitsFor.flatMap((id) => current.get(id) ?? []).find(isLost)
    if ((lost !== undefined) === task.blocked) continue
    const why = lost ? `It needs ${quoteTitle(lost.task)}, which did not land.` : null
    current.set(
      task.task.id,
      store.tasks.put({ ...task, state: lost ? 'skipped' : 'queued', blocked: !!lost, why }),
    )
    if (why) recordEvent(store, task, `Skipped. ${why}`)
  }
}
