import { splitAgent } from '../../shared/settings.ts'
import { blocksOn, isClosed, probeTime } from '../capacity/blocks.ts'
import { runIsHalted } from '../capacity/halts.ts'
import { windowInReserve } from '../capacity/providers.ts'
import type { BlockRow, ProviderRow } from '../store/rows/provider.ts'
import { isUndo, type TaskRow } from '../store/rows/task.ts'
import { taskOfOwner } from '../tasks/review/owner.ts'
import { agentOf, hasLanded, isOpen, waitsToStart } from '../tasks/state.ts'
import type { RunRows } from './run-rows.ts'

export type Obstacle =
  | { kind: 'halted' | 'queue' | 'baseline' | 'tip' | 'failure' | 'wave' }
  | { kind: 'dependencies'; on: TaskRow[] }
  | { kind: 'block'; block: BlockRow }
  | { kind: 'reserve'; provider: ProviderRow['id']; window: string; until: number }

/** What keeps a queued task from starting, other than files and slots. */
export function obstacleTo(rows: RunRows, task: TaskRow): Obstacle | null {
  const { run, byId, providers, settings, now } = rows
  if (runIsHalted(run) || run.trouble || run.approved === null) return { kind: 'halted' }
  if (run.queued) return { kind: 'queue' }
  if (run.baseline !== 'passed') return { kind: 'baseline' }
  if (run.noticedTip !== null) return { kind: 'tip' }
  // It goes before the waves that are left, and most likely needs no agent.
  if (isUndo(task)) return null
  const on = task.waitsFor.flatMap((id) => byId.get(id) ?? []).filter((other) => !hasLanded(other))
  if (on.length > 0) return { kind: 'dependencies', on }
  if (task.wave > rows.failedWave) return { kind: 'failure' }
  if (run.settings.scheduling === 'waves' && task.wave > run.admitted) return { kind: 'wave' }

  const agent = agentOf(run, task)
  const block = closedBy(rows, agent)
  if (block) return { kind: 'block', block }
  const provider = providers.find(({ id }) => id === splitAgent(agent).provider)
  const window = provider && windowInReserve(provider, settings.reservePercent, now)
  return window
    ? { kind: 'reserve', provider: provider.id, window: window.name, until: window.resetsAt }
    : null
}

/** The block on an agent, unless its time for a probe has come. */
export const closedBy = ({ blocks, settings, now }: RunRows, agent: string): BlockRow | undefined =>
  blocksOn(blocks, agent).find((block) => isClosed(block, settings.autoResume, now))

/** Whether a run with nothing in flight waits only for a slot or a time, and not for a person. */
export function goesOnByItself(rows: RunRows): boolean {
  const { tasks, slots, settings } = rows
  const lifts = (block: BlockRow | undefined): boolean =>
    !block || probeTime(block, settings.autoResume) !== null
  if (slots.some(({ agent }) => agent === null || lifts(closedBy(rows, agent)))) return true
  return tasks.some((task) => {
    const obstacle = waitsToStart(task) ? obstacleTo(rows, task) : null
    return obstacle?.kind === 'reserve' || (obstacle?.kind === 'block' && lifts(obstacle.block))
  })
}

/** The blocks that the run's planner or tasks are waiting at, each with the rows of those tasks. */
export function blocksInTheWay(rows: RunRows): Map<BlockRow, TaskRow[]> {
  const { tasks, slots, blocks } = rows
  const inTheWay = new Map<BlockRow, TaskRow[]>()
  const add = (block: BlockRow | undefined, waiting: TaskRow[]): void => {
    if (block) inTheWay.set(block, [...(inTheWay.get(block) ?? []), ...waiting])
  }
  for (const { id, agent, granted, probe } of slots) {
    if (agent !== null && (!granted || probe))
      add(
        closedBy(rows, agent) ?? blocksOn(blocks, agent)[0],
        tasks.filter((task) => task.id === taskOfOwner(id)),
      )
  }
  for (const task of blocks.length > 0 ? tasks : []) {
    const obstacle = waitsToStart(task) ? obstacleTo(rows, task) : null
    if (obstacle?.kind === 'block') add(obstacle.block, [task])
  }
  return inTheWay
}

/** The blocks that "Resume" tries now. A paused run waits at none, so those ahead of it count too. */
export function blocksToProbe(rows: RunRows): BlockRow[] {
  const { run, tasks, blocks } = rows
  const agents =
    run.approved === null
      ? [run.settings.planner ?? run.settings.agent]
      : tasks.filter(isOpen).map((task) => agentOf(run, task))
  // Trying paid overage costs money, so that takes a click on its own notice.
  const ahead = agents
    .flatMap((agent) => blocksOn(blocks, agent))
    .filter(({ cause }) => cause !== 'billing')
  return [...new Set([...blocksInTheWay(rows).keys(), ...ahead])]
}
