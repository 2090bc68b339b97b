import type { MeteredCall } from '../../shared/forecast/stretches.ts'
import { learnUnitCosts, type Sample } from '../../shared/forecast/unit-costs.ts'
import { learnWindowRates } from '../../shared/forecast/window-rates.ts'
import { sum } from '../../shared/forecast/sum.ts'
import { SIZE_WEIGHTS } from '../../shared/plan/schema.ts'
import type { ProviderId } from '../../shared/settings.ts'
import type { Costs } from '../../shared/views/forecast.ts'
import { isByGit, type TaskRow } from '../store/rows/task.ts'
import { type CallRow, roleOf } from '../store/rows/work.ts'
import type { Store } from '../store/store.ts'
import { taskOfOwner } from '../tasks/review/owner.ts'
import { agentOfCall } from '../turns/follow-call.ts'

const MOST = { tasks: 500, calls: 2000 }

/** What work has cost on this machine, as far as there is enough of it to tell. */
export function readCosts(store: Store): Costs {
  const calls = store.calls.latest(MOST.calls)
  const callsOf = Map.groupBy(calls, ({ owner }) => taskOfOwner(owner))
  const tasks = store.tasks.latest(MOST.tasks).toReversed()
  return {
    units: learnUnitCosts(tasks.flatMap((row) => samplesOf(row, callsOf.get(row.id) ?? []))),
    rates: [...meteredCalls(calls, store.now()).values()].flatMap(learnWindowRates),
  }
}

/** Repairs and failed attempts count, since a forecast must pay for them too. */
function samplesOf(row: TaskRow, calls: CallRow[]): Sample[] {
  const { runId, workedMs, task } = row
  if (!workedMs || isByGit(row)) return []
  return (['implement', 'review'] as const).flatMap((role) => {
    const own = calls.filter((call) => roleOf(call) === role && call.tokens > 0)
    const [agent, ...others] = new Set(own.map(agentOfCall))
    // Work that two agents shared says nothing of what either needs for a whole task.
    if (agent === undefined || others.length > 0) return []
    const ms =
      role === 'implement'
        ? workedMs
        : sum(own, ({ startedAt, endedAt }) => (endedAt ?? startedAt) - startedAt)
    const tokens = sum(own, (call) => call.tokens)
    return { runId, agent, role, units: SIZE_WEIGHTS[task.size], tokens, ms }
  })
}

/** A call that was refused spent nothing. One that was cut off spent what nobody counted. */
const CUT_OFF = [null, 'cancelled', 'lost', 'stalled']

export function meteredCalls(
  calls: readonly CallRow[],
  now: number,
): Map<ProviderId, MeteredCall[]> {
  const metered = (call: CallRow): MeteredCall => ({
    agent: agentOfCall(call),
    startedAt: call.startedAt,
    endedAt: call.endedAt ?? now,
    tokens: call.tokens === 0 && CUT_OFF.includes(call.verdict) ? null : call.tokens,
    readings: call.readings,
  })
  const byProvider = Map.groupBy(calls, ({ provider }) => provider)
  return new Map([...byProvider].map(([provider, own]) => [provider, own.map(metered)]))
}
