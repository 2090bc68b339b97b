import type { Reading } from '../views/provider.ts'

/** One call to a provider, with the readings of its windows that were taken around it. */
export interface MeteredCall {
  agent: string
  startedAt: number
  endedAt: number
  /** Null if the call did not live to report them. */
  tokens: number | null
  readings: readonly Reading[]
}

/** The time between two readings of one provider. */
export interface Stretch {
  /** Percentage points for each window that both readings have, and that did not reset between. */
  rises: Map<string, number>
  /** What each agent spent meanwhile. Null if some of it is not known. */
  tokens: Map<string, number> | null
  /** How long no call was at work. */
  idleMs: number
}

/** A stated reset is not exact to the second from one reading to the next. */
const SAME_RESET_MS = 5 * 60_000

/**
 * A window is the account's, so a rise belongs to all the calls that were at work, and not to the
 * one that reported it. A call's tokens are taken to be spread evenly over its time.
 */
export function stretchesOf(calls: readonly MeteredCall[]): Stretch[] {
  const readings = calls.flatMap((call) => call.readings).sort((a, b) => a.at - b.at)
  const byStart = calls.toSorted((a, b) => a.startedAt - b.startedAt)
  const stretches: Stretch[] = []
  let atWork: MeteredCall[] = []
  let next = 0
  for (const [index, to] of readings.entries()) {
    const from = readings[index - 1]
    if (!from) continue
    for (let call; (call = byStart[next]) && call.startedAt < to.at; next++) atWork.push(call)
    atWork = atWork.filter(({ endedAt }) => endedAt > from.at)
    stretches.push({ rises: risesBetween(from, to), ...spentBetween(atWork, from.at, to.at) })
  }
  return stretches
}

function risesBetween(from: Reading, to: Reading): Stretch['rises'] {
  const rises = new Map<string, number>()
  for (const { name, usedPercent, resetsAt } of to.windows) {
    const before = from.windows.find((window) => window.name === name)
    // A full window stays at 100 whatever is spent.
    if (!before || before.usedPercent >= 100) continue
    const rise = usedPercent - before.usedPercent
    // Calls side by side report out of order, so a small fall is noise that the next rise makes up.
    const hasReset =
      resetsAt === null || before.resetsAt === null
        ? rise < 0
        : Math.abs(resetsAt - before.resetsAt) > SAME_RESET_MS || rise < -10
    if (!hasReset) rises.set(name, rise)
  }
  return rises
}

/** `calls` come in order of starting. */
function spentBetween(calls: MeteredCall[], from: number, to: number): Omit<Stretch, 'rises'> {
  const tokens = new Map<string, number>()
  let idleMs = 0
  let busyUntil = from
  for (const call of calls) {
    const [start, end] = [Math.max(from, call.startedAt), Math.min(to, call.endedAt)]
    const part = (end - start) / Math.max(1, call.endedAt - call.startedAt)
    tokens.set(call.agent, (tokens.get(call.agent) ?? 0) + part * (call.tokens ?? 0))
    idleMs += Math.max(0, start - busyUntil)
    busyUntil = Math.max(busyUntil, end)
  }
  const isKnown = calls.every((call) => call.tokens !== null)
  return { tokens: isKnown ? tokens : null, idleMs: idleMs + to - busyUntil }
}
