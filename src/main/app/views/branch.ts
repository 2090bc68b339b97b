import { InputError } from '../../../shared/input-error.ts'
import type { BranchView } from '../../../shared/views/changes.ts'
import { ownRange } from '../../delivery/own-range.ts'
import { headAt } from '../../delivery/target/strands.ts'
import { startsOf } from '../../delivery/target/strands.ts'
import { listCommits, type LoggedCommit, type Range } from '../../git/history.ts'
import { sharedByAll } from '../../git/revisions.ts'
import { tipOf } from '../../landing/head.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'

export const shownTip = async (run: RunRow): Promise<string> => headAt(run, await tipOf(run))

/** The run's changes as its branch has them now. */
export const branchRange = async (store: Store, run: RunRow): Promise<Range> =>
  ownRange(store, { ...run, head: await shownTip(run) })

/** From one run's branch to another's. */
export async function rangeBetween(store: Store, from: RunRow, to: RunRow): Promise<Range> {
  if (from.id === to.id) throw new InputError('Name another run to compare it with.')
  if (from.repo.commonDir !== to.repo.commonDir)
    throw new InputError(`${from.id} and ${to.id} are runs of different repositories.`)
  const [one, other] = await Promise.all([branchRange(store, from), branchRange(store, to)])
  return { from: one.to, to: other.to }
}

/** Told by the commits that landed and not by trailers, which outlive an amendment. */
export async function commitsOfNoTask(
  store: Store,
  run: RunRow,
  { from, to }: Range,
): Promise<LoggedCommit[]> {
  // What the run is built on may come with it, and is nobody's commit by hand.
  const start = await sharedByAll(run.repo, startsOf(store, run))
  const commits = await listCommits(run.repo, to, [from, start, run.startedFrom ?? from])
  const landed = new Set(
    store.tasks
      .of(run.id)
      .flatMap(({ state, undoneCommits }) => [
        state.is === 'landed' && state.change?.commit,
        ...undoneCommits,
      ]),
  )
  return commits.filter(({ commit }) => !landed.has(commit))
}

export async function branchView(store: Store, run: RunRow): Promise<BranchView> {
  const range = await branchRange(store, run)
  const commits = await commitsOfNoTask(store, run, range)
  return {
    tip: range.to,
    judged: range.to === run.head,
    commits: commits.map(({ commit, author, subject }) => ({ commit, author, subject })),
  }
}
