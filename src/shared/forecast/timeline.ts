import type { PlanGraph } from '../plan/graph.ts'
import { tasksToStart } from '../plan/schedule.ts'
import type { ProviderId, RunSettings } from '../settings.ts'
import type { Prediction } from '../views/forecast.ts'
import { sum } from './sum.ts'

/** A window that closes its provider once `left` percent more are spent. */
export interface Tank {
  provider: ProviderId
  name: string
  left: number
  /** What is left after a reset. */
  full: number
  lengthMs: number
  /** Null until the next use begins it. */
  resetsAt: number | null
}

/** One way to get a task done: who works, for how long, and what it takes of each window. */
export interface Way {
  providers: ProviderId[]
  ms: number
  draws: { provider: ProviderId; name: string; percent: number }[]
}

interface Options extends Pick<RunSettings, 'agents' | 'scheduling'> {
  startsAt: number
  tanks: readonly Tank[]
  /** For each task, the preferred first. It goes on in the first whose providers are open. */
  ways: ReadonlyMap<string, Way[]>
}

const TINY = 1e-6
/** A plan that needs more resets than this has no end worth naming. */
const MOST_WAITS = 500

/** Plays the scheduler forward as `simulate` does, while windows fill, close and reset. */
export function playOut(
  graph: PlanGraph,
  { agents, scheduling, startsAt, ways, ...options }: Options,
): Pick<Prediction, 'waits' | 'endsAt'> | null {
  const tanks = options.tanks.map((tank) => ({ ...tank }))
  const done = new Set<string>()
  const nodes = [...graph.nodes.values()]
  /** Not done, and waiting for no other task. */
  const ready = new Set(
    nodes.flatMap(({ id, dependencies }) => (dependencies.length > 0 ? [] : id)),
  )
  /** The part of each started task that is still to do. */
  const rest = new Map<string, number>()
  const waits: Prediction['waits'] = []
  let now = startsAt

  function finish(id: string): void {
    rest.delete(id)
    ready.delete(id)
    done.add(id)
    for (const next of graph.nodes.get(id)?.dependents ?? [])
      if (next.dependencies.every((on) => done.has(on.id))) ready.add(next.id)
  }

  while (done.size < graph.nodes.size) {
    for (const tank of tanks)
      if ((tank.resetsAt ?? Infinity) <= now)
        Object.assign(tank, { left: tank.full, resetsAt: null })
    const empty = tanks.filter(({ left }) => left <= TINY)
    const isOpen = ({ providers }: Way): boolean =>
      !empty.some(({ provider }) => providers.includes(provider))
    const wayOf = (id: string): Way | undefined =>
      empty.length > 0 ? ways.get(id)?.find(isOpen) : ways.get(id)?.[0]

    const wave =
      scheduling === 'waves' && graph.waves.find((ids) => ids.some((id) => ready.has(id)))
    const due = wave ? wave.filter((id) => ready.has(id)) : [...ready]
    const starts = tasksToStart(graph, {
      done,
      holding: new Set(rest.keys()),
      mayStart: new Set(due.filter(wayOf)),
      freeSlots: agents - [...rest.keys()].filter(wayOf).length,
    })
    for (const id of starts) rest.set(id, 1)

    const stalled = due.flatMap((id) => (wayOf(id) ? [] : (ways.get(id)?.at(-1)?.providers ?? [])))
    for (const [provider, own] of Map.groupBy(empty, (tank) => tank.provider)) {
      const until = Math.max(...own.map(({ resetsAt }) => resetsAt ?? Infinity))
      const isNew = !waits.some((wait) => wait.provider === provider && wait.until === until)
      if (stalled.includes(provider) && isNew) waits.push({ provider, until })
    }

    const working = [...rest]
      .flatMap(([id, part]) => {
        const way = wayOf(id)
        return way ? { id, part, way } : []
      })
      .slice(0, agents)
    const flows = tanks.map((tank) => {
      const isIts = ({ provider, name }: Way['draws'][number]): boolean =>
        provider === tank.provider && name === tank.name
      const perMs = sum(
        working,
        ({ way }) => sum(way.draws.filter(isIts), (draw) => draw.percent) / way.ms,
      )
      if (perMs > 0) tank.resetsAt ??= now + tank.lengthMs
      return { tank, perMs }
    })
    const step = Math.min(
      ...working.map(({ part, way }) => part * way.ms),
      ...flows.map(({ tank, perMs }) => (perMs > 0 ? tank.left / perMs : Infinity)),
      ...tanks.map(({ resetsAt }) => (resetsAt ?? Infinity) - now),
    )
    if (step === Infinity || waits.length > MOST_WAITS) return null

    now += step
    for (const { tank, perMs } of flows) tank.left -= perMs * step
    for (const { id, part, way } of working) {
      const left = part - step / way.ms
      if (left > TINY) rest.set(id, left)
      else finish(id)
    }
  }
  return { waits, endsAt: Math.round(now) }
}
