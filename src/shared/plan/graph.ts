import { ClaimIndex, toClaim, type Claim } from './claims.ts'
import { SIZE_WEIGHTS, type Plan, type PlanTask } from './schema.ts'

export interface TaskNode {
  id: string
  task: PlanTask
  /** Position in the plan, which breaks every tie. */
  index: number
  weight: number
  claims: Claim[]
  /** Declared and implied alike. */
  dependencies: TaskNode[]
  dependents: TaskNode[]
  /** Writers of what this task reads, for which it cannot wait because they wait for it. */
  dropped: TaskNode[]
  /** Counted from 0. */
  wave: number
  /** The weight of the longest chain of dependents that starts with this task. */
  remaining: number
}

export interface PlanGraph {
  /** In plan order. */
  nodes: ReadonlyMap<string, TaskNode>
  /** Longest remaining path first, then plan order. */
  byPriority: readonly TaskNode[]
  waves: string[][]
  criticalPath: string[]
}

/** One edit asks for the same graph several times: to score it, to compare it and to draw it. */
const built = new WeakMap<readonly PlanTask[], { shape: string; graph: PlanGraph }>()

const shapes = new WeakMap<PlanGraph, string>()

/** Whether the tasks of two graphs differ in nothing that orders them, but only in their words. */
export const sameShape = (a: PlanGraph, b: PlanGraph): boolean =>
  shapes.has(a) && shapes.get(a) === shapes.get(b)

/**
 * The plan must have no repeated id and no declared cycle; `validatePlan` reports both.
 * An `earlier` graph of the same shape spares the work, and changes nothing in the result.
 */
export function buildGraph({ tasks }: Pick<Plan, 'tasks'>, earlier?: PlanGraph): PlanGraph {
  // A program may have changed its plan in place since it last asked.
  const shape = JSON.stringify(
    tasks.map(({ id, size, dependsOn, writes, reads }) => [id, size, dependsOn, writes, reads]),
  )
  const last = built.get(tasks)
  if (last?.shape === shape && tasks.every((task) => last.graph.nodes.get(task.id)?.task === task))
    return last.graph
  const graph = earlier && shapes.get(earlier) === shape ? reworded(earlier, tasks) : graphOf(tasks)
  built.set(tasks, { shape, graph })
  shapes.set(graph, shape)
  return graph
}

function reworded(graph: PlanGraph, tasks: readonly PlanTask[]): PlanGraph {
  const twins = new Map(
    graph.byPriority.map((node) => [node, { ...node, task: tasks[node.index] ?? node.task }]),
  )
  const twinOf = (node: TaskNode): TaskNode => twins.get(node) ?? node
  for (const twin of twins.values()) {
    twin.dependencies = twin.dependencies.map(twinOf)
    twin.dependents = twin.dependents.map(twinOf)
    twin.dropped = twin.dropped.map(twinOf)
  }
  const nodes = new Map([...graph.nodes].map(([id, node]) => [id, twinOf(node)]))
  return { ...graph, nodes, byPriority: [...twins.values()] }
}

function graphOf(tasks: readonly PlanTask[]): PlanGraph {
  const list = tasks.map(toNode)
  const nodes = new Map(list.map((node) => [node.id, node]))
  for (const node of list) {
    for (const id of new Set(node.task.dependsOn)) {
      const dependency = nodes.get(id)
      if (dependency) link(dependency, node)
    }
  }
  addImpliedDependencies(list)

  const waves = assignWaves(list)
  for (const node of waves.flat().reverse()) {
    node.remaining = node.weight + (mostUrgent(node.dependents)?.remaining ?? 0)
  }
  return {
    nodes,
    byPriority: list.toSorted(byUrgency),
    waves: waves.map((wave) => wave.map(({ id }) => id)),
    criticalPath: longestChain(list).map(({ id }) => id),
  }
}

/** The heaviest chain of dependencies that begins at one of `starts`. */
export function longestChain(starts: readonly TaskNode[]): TaskNode[] {
  const chain: TaskNode[] = []
  for (let node = mostUrgent(starts); node; node = mostUrgent(node.dependents)) chain.push(node)
  return chain
}

/** Every task that waits for this one, directly or not. */
export function allDependents(node: TaskNode): Set<TaskNode> {
  const found = new Set(node.dependents)
  for (const dependent of found) for (const next of dependent.dependents) found.add(next)
  return found
}

const byUrgency = (a: TaskNode, b: TaskNode): number =>
  b.remaining - a.remaining || a.index - b.index

function mostUrgent(nodes: readonly TaskNode[]): TaskNode | undefined {
  let best: TaskNode | undefined
  for (const node of nodes) if (!best || byUrgency(node, best) < 0) best = node
  return best
}

const toNode = (task: PlanTask, index: number): TaskNode => ({
  id: task.id,
  task,
  index,
  weight: SIZE_WEIGHTS[task.size],
  claims: task.writes.map(toClaim),
  dependencies: [],
  dependents: [],
  dropped: [],
  wave: 0,
  remaining: 0,
})

function link(dependency: TaskNode, dependent: TaskNode): void {
  dependent.dependencies.push(dependency)
  dependency.dependents.push(dependent)
}

function addImpliedDependencies(nodes: readonly TaskNode[]): void {
  const writers = new ClaimIndex<TaskNode>()
  for (const node of nodes) writers.add(node.claims, node)

  // A chain can lead back to an earlier task only by way of one that waits for a later one. Most
  // plans have none, which spares a search for every task.
  let firstOutOfOrder = nodes.findIndex(({ index, dependencies }) =>
    dependencies.some((other) => other.index > index),
  )
  if (firstOutOfOrder < 0) firstOutOfOrder = nodes.length

  // Last task first, so that of two tasks that read each other's files the later one waits.
  for (const reader of nodes.toReversed()) {
    const implied = writers.owners(reader.task.reads.map(toClaim))
    implied.delete(reader)
    for (const declared of reader.dependencies) implied.delete(declared)
    const waitsForReader = dependentsAmong(
      reader,
      [...implied].filter(({ index }) => index >= Math.min(reader.index, firstOutOfOrder)),
      nodes.length,
    )
    for (const writer of implied) {
      if (waitsForReader(writer)) {
        reader.dropped.push(writer)
        continue
      }
      link(writer, reader)
      if (writer.index > reader.index) firstOutOfOrder = Math.min(firstOutOfOrder, reader.index)
    }
  }
}

/** Like `allDependents`, but it stops once every candidate is settled: it runs for each task. */
function dependentsAmong(
  start: TaskNode,
  candidates: readonly TaskNode[],
  size: number,
): (candidate: TaskNode) => boolean {
  const open = candidates.filter((candidate) => candidate.dependencies.length > 0)
  if (open.length === 0) return () => false
  const reached = new Uint8Array(size)
  const queue = [start]
  for (const node of queue) {
    for (let last = open.at(-1); last && reached[last.index]; last = open.at(-1)) open.pop()
    if (open.length === 0) break
    for (const next of node.dependents) {
      if (reached[next.index]) continue
      reached[next.index] = 1
      queue.push(next)
    }
  }
  return (candidate) => reached[candidate.index] === 1
}

/** Each wave takes, in plan order, the tasks whose dependencies are behind it and whose files are free. */
function assignWaves(nodes: readonly TaskNode[]): TaskNode[][] {
  const unmet = nodes.map((node) => node.dependencies.length)
  const waves: TaskNode[][] = []
  let ready = nodes.filter((node) => node.dependencies.length === 0)
  while (ready.length > 0) {
    const held = new ClaimIndex<TaskNode>()
    const wave: TaskNode[] = []
    const later: TaskNode[] = []
    for (const node of ready) {
      if (held.overlaps(node.claims)) {
        later.push(node)
        continue
      }
      held.add(node.claims, node)
      node.wave = waves.length
      wave.push(node)
      for (const dependent of node.dependents) {
        const left = (unmet[dependent.index] ?? 0) - 1
        unmet[dependent.index] = left
        if (left === 0) later.push(dependent)
      }
    }
    waves.push(wave)
    ready = later.sort((a, b) => a.index - b.index)
  }
  if (unmet.some((left) => left > 0)) throw new Error('A plan with a cycle has no waves.')
  return waves
}
