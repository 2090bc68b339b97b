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
