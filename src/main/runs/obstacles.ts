import { type Settings, splitAgent } from '../../shared/settings.ts'
import type { BlockRow, ProviderRow } from '../store/rows/provider.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { SlotRow } from '../store/rows/work.ts'
import type { Store } from '../store/store.ts'
import { tasksOf } from '../tasks/rows.ts'
import { hasFailed, hasLanded, isOpen, type Task, waitsToStart } from '../tasks/state.ts'
import { blocksOf, blocksOn, isClosed, probeTime } from '../capacity/blocks.ts'
import { windowInReserve } from '../capacity/providers.ts'
import { readSettings } from '../store/tools.ts'
import { runIsHalted } from '../capacity/halts.ts'
import { agentOf } from '../tasks/graph.ts'

/** A run's rows at one moment. The scheduler acts on them and the console explains them. */
export interface Situation {
  now: number
  settings: Settings
  run: RunRow
  tasks: Task[]
  byId: Map<string, Task>
  /** Under `halt`, no task of a later wave starts. */
  failedWave: number
  slots: SlotRow[]
  blocks: BlockRow[]
  providers: ProviderRow[]
}

export function situationOf(store: Store, runId: string): Situation {
  const run = store.runs.require(runId)
  const tasks = tasksOf(store, runId)
  const failed = run.settings.failurePolicy === 'halt' ? tasks.filter(hasFailed) : []
  return {
    now: Date.now(),
    settings: readSettings(store),
    run,
    tasks,
    byId: new Map(tasks.map((row) => [row.task.id, row])),
    failedWave: Math.min(...failed.map(({ wave }) => wave)),
    slots: store.slots.of(runId),
    blocks: blocksOf(store, runId),
    providers: store.providers.all(),
  }
}

export type Obstacle =
  | { kind: 'halted' | 'baseline' | 'failure' | 'wave' }
  | { kind: 'dependencies'; on: TaskRow[] }
  | { kind: 'block'; block: BlockRow }
  | { kind: 'reserve'; provider: ProviderRow['id']; window: string; until: number }

/** What keeps a queued task from starting, other than files and slots. */
export function obstacleTo(situation: Situation, task: TaskRow): Obstacle | null {
  const { run, byId, providers, settings, now } = situation
  if (runIsHalted(run) || run.trouble || run.approved === null) return { kind: 'halted' }
  if (run.baseline !== 'passed') return { kind: 'baseline' }
  const on = task.waitsFor.flatMap((id) => byId.get(id) ?? []).filter((other) => !hasLanded(other))
  if (on.length > 0) return { kind: 'dependencies', on }
  if (task.wave > situation.failedWave) return { kind: 'failure' }
  if (run.settings.scheduling === 'waves' && task.wave > run.admitted) return { kind: 'wave' }

  const agent = agentOf(run, task)
  const block = closedBy(situation, agent)
  if (block) return { kind: 'block', block }
  const provider = providers.find(({ id }) => id === splitAgent(agent).provider)
  const window = provider && windowInReserve(provider, settings.reservePercent, now)
  return window
    ? { kind: 'reserve', provider: provider.id, window: window.name, until: window.resetsAt }
    : null
}

/** The block on an agent, unless its time for a probe has come. */
export const closedBy = (
  { blocks, settings, now }: Situation,
  agent: string,
): BlockRow | undefined =>
  blocksOn(blocks, agent).find((block) => isClosed(block, settings.autoResume, now))

/** Whether a run with nothing in flight waits only for a slot or a time, and not for a person. */
export function goesOnByItself(situation: Situation): boolean {
  const { tasks, slots, settings } = situation
  const lifts = (block: BlockRow | undefined): boolean =>
    !block || probeTime(block, settings.autoResume) !== null
  if (slots.some(({ agent }) => agent === null || lifts(closedBy(situation, agent)))) return true
  return tasks.some((task) => {
    const obstacle = waitsToStart(task) ? obstacleTo(situation, task) : null
    return obstacle?.kind === 'reserve' || (obstacle?.kind === 'block' && lifts(obstacle.block))
  })
}

/** The blocks that the run's planner or tasks are waiting at, each with the rows of those tasks. */
export function blocksInTheWay(situation: Situation): Map<BlockRow, TaskRow[]> {
  const { tasks, slots, blocks } = situation
  const inTheWay = new Map<BlockRow, TaskRow[]>()
  const add = (block: BlockRow | undefined, waiting: TaskRow[]): void => {
    if (block) inTheWay.set(block, [...(inTheWay.get(block) ?? []), ...waiting])
  }
  for (const { id, agent, granted, probe } of slots) {
    if (agent !== null && (!granted || probe))
      add(
        closedBy(situation, agent) ?? blocksOn(blocks, agent)[0],
        tasks.filter((task) => task.id === id),
      )
  }
  for (const task of blocks.length > 0 ? tasks : []) {
    const obstacle = waitsToStart(task) ? obstacleTo(situation, task) : null
    if (obstacle?.kind === 'block') add(obstacle.block, [task])
  }
  return inTheWay
}

/** The blocks that "Resume" tries now. A paused run waits at none, so those ahead of it count too. */
export function blocksToProbe(situation: Situation): BlockRow[] {
  const { run, tasks, blocks } = situation
  const agents =
    run.approved === null
      ? [run.settings.planner ?? run.settings.agent]
      : tasks.filter(isOpen).map((task) => agentOf(run, task))
  // Trying paid overage costs money, so that takes a click on its own notice.
  const ahead = agents
    .flatMap((agent) => blocksOn(blocks, agent))
    .filter(({ cause }) => cause !== 'billing')
  return [...new Set([...blocksInTheWay(situation).keys(), ...ahead])]
}
