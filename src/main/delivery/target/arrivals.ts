import type { Outlook } from '../../../shared/views/outlook.ts'
import { changeSums } from '../../git/change-sums.ts'
import { type LogEntry, readLog } from '../../git/read-log.ts'
import type { Repository } from '../../git/repository.ts'
import { sharedByAll } from '../../git/revisions.ts'
import { isByTask, type Strand } from './strands.ts'
import { findTakenIn, type TakenIn } from './taken-in.ts'

/** What a branch's history tells of a run's work. */
export interface Arrivals {
  /** The commit that the run's own commits begin after. */
  start: string
  tookIn: TakenIn
  /** The run's last commit whose work has arrived, with all before it. */
  upTo: string | null
  delivered: Outlook['delivered']
  /** The reverts that nothing has taken back since, oldest first. */
  reverts: string[]
  /** The commits that a later revert could name, and the sums that it could have. */
  revertible: { commits: string[]; sums: bigint[] }
}

/** The run's commits after the first `from`, up to and with the first `to`. */
interface Span {
  from: number
  to: number
}

type SumOf = (commit: string, parent: string | undefined) => bigint

/** Finds the merges, squashes and rebased copies of a run's commits under `tips`, and their reverts. */
export async function findArrivals(
  repo: Repository,
  strand: Strand,
  tips: readonly string[],
): Promise<Arrivals> {
  const start = await sharedByAll(repo, strand.starts())
  const theirs = await readLog(repo, tips, { without: start })
  const arrived = new Set(theirs.map(({ commit }) => commit))
  const line =
    theirs.length > 0
      ? await readLog(repo, [strand.head], { without: start, firstParent: true })
      : []
  // A branch that was rebased by hand begins with commits of its base.
  const first = line.findIndex(
    (entry) =>
      !arrived.has(entry.commit) || entry.commit === strand.head || isByTask(strand, entry),
  )
  const own = line.slice(Math.max(first, 0))

  const paths = new Set(own.flatMap((entry) => entry.paths))
  const ids = new Set(own.map(({ commit }) => commit))
  const isMergeOfIt = ({ parents }: LogEntry): boolean => parents.slice(1).some((id) => ids.has(id))
  const alike = theirs.filter(
    (entry) =>
      isMergeOfIt(entry) ||
      strand.delivered.some(({ commit }) => commit === entry.commit) ||
      (entry.parents.length === 1 && entry.paths.every((path) => paths.has(path))),
  )
  const ranges = (alike.length > 0 ? [...own, ...alike] : []).flatMap(({ commit, parents }) =>
    parents.slice(0, ids.has(commit) ? 2 : 1).map((from) => ({ from, to: commit })),
  )
  const sums = await changeSums(repo, ranges)
  const byRange = new Map(ranges.map(({ from, to }, index) => [`${from} ${to}`, sums[index]]))
  const sumOf: SumOf = (commit, parent) => byRange.get(`${parent} ${commit}`) ?? 0n
  const found = replay({ own, theirs, arrived, sumOf, isMergeOfIt }, strand)
  const tookIn = findTakenIn(strand, { line, own, theirs, brought: found.revertible.commits })
  return { start, tookIn, ...found }
}

interface History {
  own: LogEntry[]
  theirs: LogEntry[]
  arrived: Set<string>
  sumOf: SumOf
  isMergeOfIt: (entry: LogEntry) => boolean
}

function replay(history: History, strand: Strand): Omit<Arrivals, 'start' | 'tookIn'> {
  const { own, theirs, sumOf, isMergeOfIt } = history
  const spans = spansOf(history)
  const lengthUpTo = new Map(own.map(({ commit }, index) => [commit, index + 1]))
  const brought = new Map<string, bigint>()
  const reverts = new Map<string, bigint>()
  let length = 0
  let delivered: Arrivals['delivered'] = null

  for (const entry of theirs) {
    const { commit, parents, message } = entry
    const sum = sumOf(commit, parents[0])
    const undoes = ([other, itsSum]: [string, bigint]): boolean =>
      message.includes(`This reverts commit ${other}`) || (sum !== 0n && sum === -itsSum)
    const ours = strand.delivered.find((made) => made.commit === commit)
    const alike = spans.get(sum)?.filter(({ from }) => from <= length) ?? []
    const span = alike.at(-1)
    const isMerge = lengthUpTo.has(commit) || isMergeOfIt(entry)
    // After an undo, a longer stretch has the same sum as a shorter one, and may not have arrived.
    const seemsToReach = Math.max(
      alike.find(({ to }) => to > length)?.to ?? 0,
      namedAfter(length, own, message),
    )
    const reach = lengthUpTo.get(ours?.head ?? commit) ?? (isMerge ? length : seemsToReach)
    const restored = lengthUpTo.has(commit) ? undefined : reverts.entries().find(undoes)
    if (restored) reverts.delete(restored[0])
    if (ours || (span?.from === 0 && span.to >= length && !lengthUpTo.has(commit))) reverts.clear()

    if (reach > length || isMerge || ours || restored) {
      length = Math.max(length, reach)
      brought.set(commit, sum)
      delivered = { commit, method: isMerge ? 'merge' : 'squash' }
    } else if (brought.entries().some(undoes) || spans.get(-sum)?.some(({ to }) => to <= length)) {
      reverts.set(commit, sum)
    }
  }
  const whole = [...spans].flatMap(([sum, all]) =>
    all.some(({ from, to }) => from === 0 && to === length) ? sum : [],
  )
  const each = own.slice(0, length).map(({ commit, parents }) => sumOf(commit, parents[0]))
  return {
    upTo: own[length - 1]?.commit ?? null,
    delivered,
    reverts: [...reverts.keys()],
    revertible: {
      commits: [...brought.keys()],
      sums: [...new Set([...brought.values(), ...whole, ...each])].map((sum) => -sum),
    },
  }
}

/** Every stretch of the run's commits, by the sum that its squash would have. */
function spansOf({ own, arrived, sumOf }: History): Map<bigint, Span[]> {
  const spans = new Map<bigint, Span[]>()
  let open: { from: number; sum: bigint }[] = []
  for (const [index, { commit, parents }] of own.entries()) {
    const [parent, merged] = parents
    open = [...open, { from: index, sum: 0n }].map(({ from, sum }) => ({
      from,
      sum: sum + sumOf(commit, parent),
    }))
    // After an update, a squash holds what the run has beyond the commit that it took in.
    if (merged && arrived.has(merged)) open = [{ from: 0, sum: sumOf(commit, merged) }]
    for (const { from, sum } of open.toReversed())
      if (sum !== 0n) spans.set(sum, [...(spans.get(sum) ?? []), { from, to: index + 1 }])
  }
  return spans
}

/**
 * How far the commits that a message lists go on from the first `length`, with no gap. Git and the
 * forges list them in a squash, which is all that tells one whose conflicts were resolved by hand.
 */
function namedAfter(length: number, own: LogEntry[], message: string): number {
  const lines = Map.groupBy(message.split('\n'), (line) => line.trim())
  // A task that was undone and done again has two commits with one trailer.
  const uses = new Map<string, number>()
  for (const [at, entry] of own.entries()) {
    const trailer = /^Downbeat-Task: .+/m.exec(entry.message)?.[0] ?? entry.commit
    const use = (uses.get(trailer) ?? 0) + 1
    uses.set(trailer, use)
    const isNamed = lines.has(`commit ${entry.commit}`) || (lines.get(trailer)?.length ?? 0) >= use
    if (at >= length && !isNamed) return at
  }
  return own.length
}
