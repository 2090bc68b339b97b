import {
  otherProviders,
  PROVIDER_NAMES,
  type ProviderId,
  splitAgent,
} from '../../shared/settings.ts'
import { isClosed } from '../capacity/blocks.ts'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { tasksOf, tellTask } from '../tasks/rows.ts'
import { agentOf } from '../tasks/state.ts'
import { blocksInTheWay, closedBy } from './obstacles.ts'
import type { RunRows } from './run-rows.ts'

/** Another provider, on which the work of `from` could go on at once. */
export function standIn(rows: RunRows, from: ProviderId): ProviderId | undefined {
  const isReady = (id: ProviderId): boolean =>
    rows.providers.find((provider) => provider.id === id)?.status?.problem === null
  return otherProviders(from).find((to) => isReady(to) && !closedBy(rows, to))
}

/** Moves all that the run has left to another CLI, and says so. A task keeps its worktree. */
export function switchProvider(
  store: Store,
  run: RunRow,
  { from, to }: Record<'from' | 'to', ProviderId>,
): string {
  const isFrom = (agent: string | null): boolean =>
    agent !== null && splitAgent(agent).provider === from
  for (const task of tasksOf(store, run.id)) {
    if (isFrom(agentOf(run, task))) tellTask(store, task.id, { type: 'reassigned', agent: to })
  }
  const { agent, planner, reviewer } = run.settings
  const settings = {
    ...run.settings,
    agent: isFrom(agent) ? to : agent,
    planner: isFrom(planner) ? to : planner,
    reviewer: isFrom(reviewer) ? to : reviewer,
  }
  store.runs.patch(run.id, { settings })
  for (const slot of store.slots.of(run.id)) {
    if (!slot.granted && isFrom(slot.agent)) store.slots.put({ ...slot, agent: to })
  }
  return `Moved the remaining work from ${PROVIDER_NAMES[from]} to ${PROVIDER_NAMES[to]}.`
}

export function switchOnLimit(store: Store, rows: RunRows): void {
  const { run, settings, now } = rows
  if (run.settings.onLimit !== 'switch') return
  // Work moves only from a closed provider to an open one, so it cannot go back and forth.
  const limit = [...blocksInTheWay(rows).keys()].find(
    (block) => block.cause === 'limit' && isClosed(block, settings.autoResume, now),
  )
  const to = limit && standIn(rows, limit.provider)
  if (limit && to) recordEvent(store, run, switchProvider(store, run, { from: limit.provider, to }))
}
