import { ClaimIndex } from './claims.ts'
import type { PlanGraph } from './graph.ts'

export interface ScheduleState {
  /** Tasks that have landed. */
  done: ReadonlySet<string>
  /** Tasks that have started and not landed. They hold their files, with or without a slot. */
  holding: ReadonlySet<string>
  /** Tasks that the caller would let start. Dependencies and files are checked here. */
  mayStart: ReadonlySet<string>
  freeSlots: number
}

/**
 * Which tasks start now, most urgent first. The dispatcher and the score's simulation both call
 * this, so that the score predicts the run that will really happen.
 */
export function tasksToStart(graph: PlanGraph, state: ScheduleState): string[] {
  const { done, holding, mayStart, freeSlots } = state
  if (freeSlots <= 0) return []
  const held = new ClaimIndex<string>()
  for (const id of holding) held.add(graph.nodes.get(id)?.claims ?? [], id)

  const starts: string[] = []
  for (const { id, claims, dependencies } of graph.byPriority) {
    if (starts.length >= freeSlots) break
    if (!mayStart.has(id) || held.overlaps(claims) || holding.has(id) || done.has(id)) continue
    if (!dependencies.every((dependency) => done.has(dependency.id))) continue
    held.add(claims, id)
    starts.push(id)
  }
  return starts
}

/** A chain this near to the work that waits for each agent may well decide when the run ends. */
const DECISIVE = 0.75

/**
 * How many free slots to leave for tasks that wait only for those now `landing`. An agent's slot is
 * free before its task has landed, and a lesser task that took it would hold up the chain for its
 * whole length. Other tasks never wait for a landing, which a slow suite makes long.
 */
export function slotsToKeep(
  graph: PlanGraph,
  { done, holding, freeSlots }: Omit<ScheduleState, 'mayStart'>,
  { landing, waiting, agents }: { landing: string[]; waiting: ReadonlySet<string>; agents: number },
): number {
  if (landing.length === 0) return 0
  let work = 0
  for (const id of waiting) work += graph.nodes.get(id)?.weight ?? 0
  const next = tasksToStart(graph, {
    done: new Set([...done, ...landing]),
    holding: new Set([...holding].filter((id) => !landing.includes(id))),
    mayStart: waiting,
    freeSlots,
  })
  return next
    .flatMap((id) => graph.nodes.get(id) ?? [])
    .filter(({ dependencies }) => dependencies.some(({ id }) => !done.has(id)))
    .filter(({ remaining }) => remaining >= (DECISIVE * work) / agents).length
}
