import { hasEnded } from '../../../shared/views/run.ts'
import { listRefs, setRef } from '../../git/refs.ts'
import type { LogEntry } from '../../git/read-log.ts'
import type { Repository } from '../../git/repository.ts'
import { resolveCommit } from '../../git/revisions.ts'
import { runRefs } from '../../store/places.ts'
import type { StoredStrand } from '../../store/rows/outlook.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { newBaseOf } from '../../store/rows/task.ts'
import type { Store } from '../../store/store.ts'
import { hasLanded } from '../../tasks/state.ts'

/** A run's line of commits, as its branch has it now. */
export interface Strand extends Omit<StoredStrand, 'starts'> {
  starts: () => string[]
  hasBranch: boolean
  hasEnded: boolean
}

/** A repository's branches, and the runs that own them, read once for any number of runs. */
export interface Branches {
  tips: Map<string, string>
  owners: Map<string, RunRow>
}

const HEADS = 'refs/heads/'

export async function readBranches(store: Store, repo: Repository): Promise<Branches> {
  const refs = await listRefs(repo, HEADS)
  const runs = store.runs.all().filter((run) => run.repo.commonDir === repo.commonDir)
  return {
    tips: new Map(refs.map(({ ref, commit }) => [ref.slice(HEADS.length), commit])),
    owners: new Map(runs.map((run) => [run.branch, run])),
  }
}

export function strandOf(store: Store, run: RunRow, { tips }: Branches): Strand {
  const { id, title, branch, base, builtOn, delivered } = run
  const tip = tips.get(branch)
  const status = store.index.get(id)?.status
  return {
    id,
    title,
    branch,
    base: base.branch,
    builtOn,
    delivered,
    starts: () => startsOf(store, run),
    // A landing counts once it is recorded, and a deleted branch is made again at the head.
    head: headAt(run, tip ?? null),
    hasBranch: tip !== undefined,
    hasEnded: status === undefined || hasEnded(status),
  }
}

/** An update moves the run's base commit, and the commits that its tasks landed on stay. */
export function startsOf(store: Store, { id, base, startedFrom }: RunRow): string[] {
  const landed = store.tasks.of(id).filter(hasLanded)
  if (!landed.some(newBaseOf)) return [base.commit]
  const froms = landed.flatMap(({ state }) => (state.is === 'landed' && state.change?.from) || [])
  return startedFrom === null && froms.length > 0 ? froms : [base.commit, ...froms]
}

/** The runs that a run is built on or aimed at, however indirectly, by branch. The lowest comes first. */
export function strandsUnder(store: Store, run: RunRow, branches: Branches): Map<string, Strand> {
  const found = new Map<string, Strand>()
  const seen = new Set([run.branch])
  const visit = (branch: string | null, outlived: readonly StoredStrand[]): void => {
    if (branch === null || seen.has(branch)) return
    seen.add(branch)
    const deleted = outlived.find((strand) => strand.branch === branch)
    const owner = branches.owners.get(branch)
    // A newer run may have taken the name of a deleted one's branch.
    const strand = deleted
      ? revive(deleted, owner ? undefined : branches.tips.get(branch))
      : owner && strandOf(store, owner, branches)
    if (!strand) return
    for (const next of [strand.builtOn, strand.base])
      visit(next, deleted || !owner ? outlived : owner.outlived)
    found.set(branch, strand)
  }
  for (const branch of [run.builtOn, run.base.branch]) visit(branch, run.outlived)
  return found
}

const revive = (strand: StoredStrand, tip: string | undefined): Strand => ({
  ...strand,
  starts: () => strand.starts,
  head: tip ?? strand.head,
  hasBranch: tip !== undefined,
  hasEnded: true,
})

/** Before a run is deleted, gives the runs that are built on it what they need to follow it. */
export async function handDownStrand(store: Store, run: RunRow): Promise<void> {
  const branches = await readBranches(store, run.repo)
  const { starts, hasBranch: _, hasEnded: __, ...strand } = strandOf(store, run, branches)
  if (!(await resolveCommit(run.repo, strand.head))) return
  const handed = [{ ...strand, starts: starts() }, ...run.outlived]
  for (const heir of branches.owners.values()) {
    if (strandsUnder(store, heir, branches).get(run.branch)?.id !== run.id) continue
    for (const { id, head } of handed)
      await setRef(run.repo, `${runRefs(heir.id)}/outlived-${id}`, head)
    store.runs.patch(heir.id, ({ outlived }) => ({
      outlived: [...outlived, ...handed.filter(({ id }) => !outlived.some((one) => one.id === id))],
    }))
  }
}

/** A landing under way counts once it is recorded, and a deleted branch is made again at the head. */
export const headAt = (run: RunRow, tip: string | null): string =>
  tip === null || tip === run.movingTo ? run.head : tip

/** Whether the commit's trailer names a task of the run. */
export const isByTask = ({ id }: Strand, { message }: LogEntry): boolean =>
  message.includes(`: ${id}/`)
