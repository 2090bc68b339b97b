import { z } from 'zod'
import { count, listInProse, quoteTitle } from '../wording.ts'
import { ClaimIndex } from './claims.ts'
import { allDependents, longestChain, type PlanGraph, type TaskNode } from './graph.ts'
import { sharedEntry } from './shared-files.ts'
import type { Simulation, Span } from './simulate.ts'

export const findingSchema = z.object({
  kind: z.enum(['idle-slots', 'dependencies', 'shared-files', 'dropped-dependency']),
  /** Points that this costs. Those of all findings add up to 100 minus the score. */
  points: z.number(),
  message: z.string(),
  taskIds: z.array(z.string()),
})
export type Finding = z.infer<typeof findingSchema>

const MAX_FILES_NAMED = 5

const ids = (nodes: readonly TaskNode[]): string[] => nodes.map(({ id }) => id)
const titles = (nodes: readonly TaskNode[]): string =>
  listInProse(nodes.map(({ task }) => quoteTitle(task)))

/** What is at work the last time that an agent has nothing to do. */
function lastBesideIdleAgents({ spans }: Simulation, agents: number): TaskNode[] {
  for (const time of [...new Set(spans.map(({ end }) => end))].sort((a, b) => b - a)) {
    const atWork = spans.filter(({ start, end }) => start < time && time <= end)
    if (atWork.length < agents) return atWork.map(({ node }) => node)
  }
  return []
}

/** `run` is the plan's own schedule: one without dependencies would end on its smallest task. */
export function idleSlotFindings(points: number, run: Simulation, agents: number): Finding[] {
  if (points === 0) return []
  const last = lastBesideIdleAgents(run, agents)
  const message = `The work does not divide evenly among ${agents} agents: some stand idle while ${titles(last)} ${last.length === 1 ? 'finishes' : 'finish'}.`
  return [{ kind: 'idle-slots', points, message, taskIds: ids(last) }]
}

export function dependencyFindings(points: number, graph: PlanGraph): Finding[] {
  if (points === 0) return []
  const chain = longestChain(graph.byPriority.filter((node) => node.dependents.length > 0))
  // The link worth shortening is the heaviest one that something waits for.
  const [costliest] = chain.slice(0, -1).sort((a, b) => b.weight - a.weight)
  const waiting = costliest ? allDependents(costliest).size : 0
  const hint = costliest && waiting > 1 ? ` ${waiting} tasks wait for ${titles([costliest])}.` : ''
  const message = `${titles(chain)} must run one after another.${hint}`
  return [{ kind: 'dependencies', points, message, taskIds: ids(chain) }]
}

interface Contention {
  entry: string
  nodes: Set<TaskNode>
  waited: number
}

/** The files for which a task really waited in the simulation, longest wait first. */
function contentions(run: Simulation): Contention[] {
  const writers = new ClaimIndex<Span>()
  const byEntry = new Map<string, Contention>()
  for (const span of run.spans) {
    const { node } = span
    const [holder] = writers.latestOwners(node.claims).sort((a, b) => b.end - a.end)
    writers.add(node.claims, span)
    if (!holder || holder.end <= span.ready) continue
    const entry = sharedEntry(holder.node.claims, node.claims) ?? ''
    const contention = byEntry.get(entry) ?? { entry, nodes: new Set(), waited: 0 }
    contention.nodes.add(holder.node).add(node)
    contention.waited += holder.end - Math.max(span.ready, holder.start)
    byEntry.set(entry, contention)
  }
  return [...byEntry.values()].sort((a, b) => b.waited - a.waited)
}

/** Shares the points out among the files, in proportion to the waiting that each caused. */
export function sharedFileFindings(points: number, run: Simulation): Finding[] {
  if (points === 0) return []
  const all = contentions(run)
  const groups = all.slice(0, MAX_FILES_NAMED).map((contention) => [contention])
  groups.at(-1)?.push(...all.slice(MAX_FILES_NAMED))

  const total = all.reduce((sum, { waited }) => sum + waited, 0)
  let waitedSoFar = 0
  let given = 0
  return groups.flatMap((group): Finding[] => {
    for (const { waited } of group) waitedSoFar += waited
    // Rounding the running total, not each share, keeps the sum exact.
    const share = Math.round((points * waitedSoFar) / total) - given
    given += share
    if (share === 0) return []
    const nodes = [...new Set(group.flatMap((contention) => [...contention.nodes]))]
    const entries = listInProse(group.map(({ entry }) => `\`${entry}\``))
    const verb = group.length > 1 ? 'share' : nodes.length === 2 ? 'both write' : 'all write'
    const message = `${titles(nodes)} ${verb} ${entries}, so they take turns.`
    return [{ kind: 'shared-files', points: share, message, taskIds: ids(nodes) }]
  })
}

export function droppedDependencyFindings(graph: PlanGraph): Finding[] {
  return [...graph.nodes.values()]
    .filter(({ dropped }) => dropped.length > 0)
    .map((reader): Finding => {
      const named = reader.dropped.slice(0, 3)
      const others = reader.dropped.length - named.length
      const writers = titles(named) + (others > 0 ? ` (and ${count(others, 'other')})` : '')
      return {
        kind: 'dropped-dependency',
        points: 0,
        message: `${titles([reader])} reads files written by ${writers}, but waiting would close a cycle, so it runs first and sees the old content.`,
        taskIds: ids([reader, ...named]),
      }
    })
}
