import { splitAgent } from '../../shared/settings.ts'
import { isRunning } from '../process/supervisor.ts'
import { jobFolder } from '../store/places.ts'
import type { SlotRow } from '../store/rows/work.ts'
import { readSettings } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { blocksOf, blocksOn, isClosed } from './blocks.ts'
import { readProvider, updateProvider } from './providers.ts'
import { yieldsToUndo } from './tokens.ts'

/** CLIs that start together race on their own settings and on refreshing their token. */
const STAGGER_MS = 150
/** After a block the pace is slower for a while, in case the provider closes again at once. */
const RECOVERY = { lastsMs: 15_000, staggerMs: 1000 }

/** Joins the queue, or keeps the place that `id` has. `agent` is null for a run of the checks. */
export function requestSlot(
  store: Store,
  runId: string,
  id: string,
  agent: string | null,
): SlotRow {
  const held = store.slots.get(id)
  if (held?.agent === agent) return held
  return store.slots.put({ id, runId, agent, granted: false, probe: false, call: null })
}

/**
 * Serves the one queue that all runs and processes share: "run this first", then the oldest run,
 * then the order of asking. Returns when to look again, if a start is only being staggered.
 */
export function grantSlots(tools: Tools<'store' | 'engine' | 'home'>, now: number): number | null {
  const { store } = tools
  const { maxAgents, maxChecks, autoResume } = readSettings(store)
  const slots = liveSlots(tools)
  const taken = slots.filter(({ granted }) => granted)
  const grant = (slot: SlotRow, probe = false): number =>
    taken.push(store.slots.put({ ...slot, granted: true, probe }))
  let lookAgainAt = Infinity

  for (const slot of slots.filter(({ granted }) => !granted)) {
    const agents = taken.filter(({ agent }) => agent !== null)
    if (slot.agent === null) {
      if (taken.length - agents.length < maxChecks) grant(slot)
      continue
    }
    const ofRun = agents.filter(({ runId }) => runId === slot.runId)
    const run = store.runs.require(slot.runId)
    if (agents.length >= maxAgents || ofRun.length >= run.settings.agents) continue
    if (yieldsToUndo(store, run, slot.id)) continue

    const inTheWay = blocksOn(blocksOf(store, slot.runId), slot.agent)
    const probing = agents.some(
      ({ probe, agent }) => probe && agent && blocksOn(inTheWay, agent).length > 0,
    )
    if (probing || inTheWay.some((block) => isClosed(block, autoResume, now))) continue

    const { id, lastStartAt, reopenedAt } = readProvider(store, splitAgent(slot.agent).provider)
    const stagger = now - reopenedAt < RECOVERY.lastsMs ? RECOVERY.staggerMs : STAGGER_MS
    // A clock that was set back must not hold every start until it catches up.
    if (now >= lastStartAt && now < lastStartAt + stagger) {
      lookAgainAt = Math.min(lookAgainAt, lastStartAt + stagger)
      continue
    }
    updateProvider(store, id, { lastStartAt: now })
    grant(slot, inTheWay.length > 0)
  }
  return Number.isFinite(lookAgainAt) ? lookAgainAt : null
}

/** In the order of service. Of a run that nobody drives, only agents that are still at work count. */
function liveSlots(tools: Tools<'store' | 'engine' | 'home'>): SlotRow[] {
  const byRun = Map.groupBy(tools.store.slots.all(), ({ runId }) => runId)
  return [...byRun]
    .map(([runId, slots]) => ({ run: tools.store.runs.require(runId), slots }))
    .sort(
      (a, b) =>
        Number(b.run.first) - Number(a.run.first) ||
        (a.run.rank ?? a.run.createdAt) - (b.run.rank ?? b.run.createdAt),
    )
    .flatMap(({ run, slots }) =>
      tools.engine.holder(run.id) ? slots : slots.filter((slot) => isAtWork(tools, slot)),
    )
}

const isAtWork = (tools: Tools<'home'>, { call, runId }: SlotRow): boolean =>
  call !== null && isRunning(jobFolder(tools, { id: call, runId }))
