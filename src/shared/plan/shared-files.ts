import { ClaimIndex, overlap, type Claim } from './claims.ts'
import type { PlanGraph, TaskNode } from './graph.ts'

export interface SharedFile {
  /** The task that takes the earlier wave. */
  first: TaskNode
  second: TaskNode
  entry: string
}

/** The wider of the first two entries that overlap. */
export function sharedEntry(a: readonly Claim[], b: readonly Claim[]): string | undefined {
  for (const claim of a) {
    const other = b.find((candidate) => overlap(claim, candidate))
    if (other) return (other.path.length < claim.path.length ? other : claim).entry
  }
  return undefined
}

/** Who hands a file on to whom. Ten writers of one file give nine pairs, not forty-five. */
export function sharedFiles(graph: PlanGraph): SharedFile[] {
  const writers = new ClaimIndex<TaskNode>()
  const shared: SharedFile[] = []
  for (const second of [...graph.nodes.values()].sort((a, b) => a.wave - b.wave)) {
    for (const first of new Set(writers.latestOwners(second.claims))) {
      const entry = sharedEntry(first.claims, second.claims)
      if (entry !== undefined) shared.push({ first, second, entry })
    }
    writers.add(second.claims, second)
  }
  return shared
}
