import type { PlanGraph, TaskNode } from './graph.ts'
import { tasksToStart } from './schedule.ts'
import type { PlanTask } from './schema.ts'

export interface SimulationOptions {
  agents: number
  /** In any unit. The default is the weight of the task's size. */
  duration?: (task: PlanTask) => number
  /** Tasks that need no more time. */
  done?: ReadonlySet<string>
  /** Tasks under way, with the time that each has already had. */
  running?: ReadonlyMap<string, number>
  scheduling?: 'eager' | 'waves'
}

export interface Span {
  node: TaskNode
  /** When its dependencies were done. */
  ready: number
  start: number
  end: number
}

export interface Simulation {
  /** From now until the last task is done. */
  time: number
  /** In order of starting. */
  spans: Span[]
}

/** Plays the dispatcher's scheduling function forward on a clock. */
export function simulate(graph: PlanGraph, options: SimulationOptions): Simulation {
  const { agents, duration, running = new Map<string, number>(), scheduling = 'eager' } = options
  const done = new Set(options.done)
  const holding = new Set<string>()
  const ready = new Set<string>()
  const readyAt = new Map<string, number>()
  const unmet = new Int32Array(graph.nodes.size)
  const spans: Span[] = []
  let active: Span[] = []
  let now = 0

  function countUnmet(node: TaskNode, left: number): void {
    unmet[node.index] = left
    if (left > 0 || done.has(node.id) || holding.has(node.id)) return
    ready.add(node.id)
    readyAt.set(node.id, now)
  }

  function start(id: string, elapsed: number): void {
    const node = graph.nodes.get(id)
    if (!node || done.has(id)) return
    const left = Math.max(0, (duration?.(node.task) ?? node.weight) - elapsed)
    const span = { node, ready: readyAt.get(id) ?? now, start: now, end: now + left }
    ready.delete(id)
    holding.add(id)
    active.push(span)
    spans.push(span)
  }

  function admitted(): ReadonlySet<string> {
    if (scheduling === 'eager') return ready
    return new Set(graph.waves.find((wave) => wave.some((id) => !done.has(id))))
  }

  for (const [id, elapsed] of running) start(id, elapsed)
  for (const node of graph.nodes.values()) {
    countUnmet(node, node.dependencies.filter(({ id }) => !done.has(id)).length)
  }
  for (;;) {
    const freeSlots = Math.min(agents - active.length, ready.size)
    for (const id of tasksToStart(graph, { done, holding, mayStart: admitted(), freeSlots })) {
      start(id, 0)
    }
    if (active.length === 0) return { time: now, spans }

    now = Math.min(...active.map(({ end }) => end))
    for (const { node } of active.filter(({ end }) => end === now)) {
      holding.delete(node.id)
      done.add(node.id)
      for (const next of node.dependents) countUnmet(next, (unmet[next.index] ?? 0) - 1)
    }
    active = active.filter(({ end }) => end > now)
  }
}
