// Apart from the schemas, so that the window paints before it loads zod.
import type { Queued } from './queue.ts'

interface Entry {
  id: string
  repo: string
  queued: Queued | null
}

/** Each repository's waiting runs in the order in which they start: a run, then all that follow it. */
export function queuesOf<Run extends Entry>(
  runs: readonly Run[],
): Map<string, (Run & { queued: Queued })[]> {
  const waiting = runs
    .filter((run): run is Run & { queued: Queued } => run.queued !== null)
    .sort((a, b) => (a.queued.at ?? 0) - (b.queued.at ?? 0) || a.queued.rank - b.queued.rank)
  const ids = new Set(waiting.map(({ id }) => id))
  const followers = Map.groupBy(waiting, ({ queued: { after } }) =>
    after && ids.has(after.id) ? after.id : null,
  )
  const behind = (id: string | null): typeof waiting =>
    (followers.get(id) ?? []).flatMap((run) => [run, ...behind(run.id)])
  return Map.groupBy(behind(null), ({ repo }) => repo)
}
