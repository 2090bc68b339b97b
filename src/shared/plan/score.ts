import { z } from 'zod'
import {
  dependencyFindings,
  droppedDependencyFindings,
  findingSchema,
  idleSlotFindings,
  sharedFileFindings,
} from './findings.ts'
import { buildGraph, type PlanGraph, type TaskNode } from './graph.ts'
import type { Plan } from './schema.ts'
import { simulate, type Simulation } from './simulate.ts'

export const DEFAULT_AGENTS = 4

export const scoreSchema = z.object({
  parallelizationScore: z.number(),
  agents: z.number(),
  /** W: one agent's time, in size weights. */
  work: z.number(),
  /** T: the simulated time with `agents` agents. */
  time: z.number(),
  /** I: the best conceivable time. */
  ideal: z.number(),
  waves: z.array(z.array(z.string())),
  criticalPath: z.array(z.string()),
  findings: z.array(findingSchema),
})
export type Score = z.infer<typeof scoreSchema>

/** The share of the possible saving that a valid plan achieves: parallelism, not quality. */
export const scorePlan = (plan: Pick<Plan, 'tasks'>, agents: number = DEFAULT_AGENTS): Score =>
  scoreGraph(buildGraph(plan), agents)

/** The plan's schedule, and the times that it would take without shared files and with no order at all. */
export interface Trials {
  real: Simulation
  ordered: number
  free: number
}

export const trialsOf = (graph: PlanGraph, agents: number): Trials => ({
  real: simulate(graph, { agents }),
  ordered: simulate(withoutFiles(graph), { agents }).time,
  free: simulate(withoutConstraints(graph), { agents }).time,
})

export function scoreGraph(
  graph: PlanGraph,
  agents: number,
  { real, ordered, free }: Trials = trialsOf(graph, agents),
): Score {
  const weights = graph.byPriority.map(({ weight }) => weight)
  const work = weights.reduce((sum, weight) => sum + weight, 0)
  // Kept multiplied by the number of agents, so that a score on a half rounds up exactly.
  const scaledIdeal = Math.max(work, agents * Math.max(0, ...weights))
  const possible = agents * work - scaledIdeal
  const scoreAt = (time: number): number =>
    possible === 0 ? 100 : Math.round((100 * agents * (work - time)) / possible)

  // A constraint can shorten a greedy schedule by luck, so each step is held to the one after it.
  const score = scoreAt(real.time)
  const withDependencies = Math.max(score, scoreAt(ordered))
  const unconstrained = Math.max(withDependencies, scoreAt(free))

  return {
    parallelizationScore: score,
    agents,
    work,
    time: real.time,
    ideal: scaledIdeal / agents,
    waves: graph.waves,
    criticalPath: graph.criticalPath,
    findings: [
      ...dependencyFindings(unconstrained - withDependencies, graph),
      ...sharedFileFindings(withDependencies - score, real),
      ...idleSlotFindings(100 - unconstrained, real, agents),
      ...droppedDependencyFindings(graph),
    ].sort((a, b) => b.points - a.points),
  }
}

const withNodes = (graph: PlanGraph, byPriority: TaskNode[]): PlanGraph => ({
  ...graph,
  byPriority,
  nodes: new Map(byPriority.map((node) => [node.id, node])),
})

const withoutFiles = (graph: PlanGraph): PlanGraph =>
  withNodes(
    graph,
    graph.byPriority.map((node) => ({ ...node, claims: [] })),
  )

const withoutConstraints = (graph: PlanGraph): PlanGraph =>
  withNodes(
    graph,
    graph.byPriority
      .map((node) => ({ ...node, claims: [], dependencies: [], dependents: [] }))
      .sort((a, b) => b.weight - a.weight || a.index - b.index),
  )
