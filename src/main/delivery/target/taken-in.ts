import type { Range } from '../../git/history.ts'
import type { LogEntry } from '../../git/read-log.ts'
import { isByTask, type Strand } from './strands.ts'

/** A step of the run's branch that brought the target's commit `base`, and no work of its own. */
export interface Intake extends Range {
  base: string
}

/** What a run's branch has got of its target. */
export interface TakenIn {
  /** The last commit that it has merged or was rebased onto, before any of its work arrived. */
  clean: string | null
  /** It was moved onto a commit that has merged it, as by a fast-forward or a rebase. */
  rejoined: Intake | null
  /** The merges that no task made, oldest first. */
  merges: Intake[]
}

/** Each list is oldest first. */
interface Logs {
  /** The first parents of the run's head. */
  line: LogEntry[]
  /** The end of that line, without what a rebase put under it. */
  own: LogEntry[]
  theirs: LogEntry[]
  /** Those of `theirs` that brought work of the run. */
  brought: string[]
}

export function findTakenIn(strand: Strand, logs: Logs): TakenIn {
  const { line, own, theirs, brought } = logs
  const trunk = ancestry(theirs, theirs.at(-1)?.commit, { firstParent: true })
  const onLine = new Set(line.map(({ commit }) => commit))

  const parts = line.findIndex((entry) => !trunk.has(entry.commit) || isByTask(strand, entry))
  const shared = parts < 0 ? line : line.slice(0, parts)
  const onto = shared.at(-1)?.commit
  const under = ancestry(theirs, onto)
  const left = theirs.findLast(
    (entry) =>
      under.has(entry.commit) &&
      !onLine.has(entry.commit) &&
      (isByTask(strand, entry) || strand.delivered.some(({ head }) => head === entry.commit)),
  )
  const rejoined = left && onto ? { from: left.commit, to: onto, base: onto } : null

  // A branch that was begun on the run's own is the run's work, though the target has it by now.
  const afterDelivery = descent(
    theirs,
    brought.filter((commit) => !onLine.has(commit)),
  )
  const merges = line
    .slice(shared.length)
    .filter((entry) => !isByTask(strand, entry))
    .flatMap(({ commit, parents: [from, base] }) =>
      from && base && (trunk.has(base) || afterDelivery.has(base))
        ? { from, to: commit, base }
        : [],
    )
  if (rejoined) return { clean: null, rejoined, merges }

  const withWork = descent(theirs, brought)
  const clean = new Set(theirs.map(({ commit }) => commit)).difference(withWork)
  const merged = own.flatMap(({ parents }) => parents.slice(1)).findLast((id) => clean.has(id))
  // A commit by hand before the run's first is theirs too once it is merged, but not on their own line.
  const rebasedOnto = own[0]?.parents.slice(0, 1).find((commit) => trunk.has(commit))
  return { clean: merged ?? rebasedOnto ?? null, rejoined, merges }
}

/** The commit, and those of the log that it has. */
function ancestry(log: LogEntry[], tip?: string, { firstParent = false } = {}): Set<string> {
  const wanted = new Set([tip])
  const found = new Set<string>()
  for (const { commit, parents } of log.toReversed()) {
    if (!wanted.has(commit)) continue
    found.add(commit)
    for (const parent of firstParent ? parents.slice(0, 1) : parents) wanted.add(parent)
  }
  return found
}

/** The commits, and those of the log that have one of them. */
function descent(log: LogEntry[], roots: string[]): Set<string> {
  const found = new Set(roots)
  for (const { commit, parents } of log) if (parents.some((id) => found.has(id))) found.add(commit)
  return found
}
