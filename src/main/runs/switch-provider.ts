import { otherProvider, type Provider, PROVIDER_NAMES, splitAgent } from '../../shared/settings.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { tasksOf, tellTask } from '../tasks/rows.ts'
import { recordEvent } from '../store/history.ts'
import { blocksInTheWay, closedBy, type Situation } from './obstacles.ts'
import { agentOf } from '../tasks/graph.ts'
import { isClosed } from '../capacity/blocks.ts'

/** Whether work could go on at once on the provider other than `from`. */
export function canSwitchFrom(situation: Situation, from: Provider): boolean {
  const to = otherProvider(from)
  const status = situation.providers.find(({ id }) => id === to)?.status
  return status?.problem === null && !closedBy(situation, to)
}

/** Moves all that the run has left to the other CLI, and says so. A task keeps its worktree. */
export function switchProvider(store: Store, run: RunRow, from: Provider): string {
  const to = otherProvider(from)
  const isFrom = (agent: string | null): boolean =>
    agent !== null && splitAgent(agent).provider === from
  for (const task of tasksOf(store, run.id)) {
    if (isFrom(agentOf(run, task))) tellTask(store, task.id, { type: 'reassigned', agent: to })
  }
  const { agent, planner } = run.settings
  const settings = {
    ...run.settings,
    agent: isFrom(agent) ? to : agent,
    planner: isFrom(planner) ? to : planner,
  }
  store.runs.patch(run.id, { settings })
  for (const slot of store.slots.of(run.id)) {
    if (!slot.granted && isFrom(slot.agent)) store.slots.put({ ...slot, agent: to })
  }
  return `Moved the remaining work from ${PROVIDER_NAMES[from]} to ${PROVIDER_NAMES[to]}.`
}

export function switchOnLimit(store: Store, situation: Situation): void {
  const { run, settings, now } = situation
  if (run.settings.onLimit !== 'switch') return
  // Work moves only from a closed provider to an open one, so it cannot go back and forth.
  const limit = [...blocksInTheWay(situation).keys()].find(
    (block) => block.cause === 'limit' && isClosed(block, settings.autoResume, now),
  )
  if (limit && canSwitchFrom(situation, limit.provider))
    recordEvent(store, run, switchProvider(store, run, limit.provider))
}
