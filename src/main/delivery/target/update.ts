import { InputError } from '../../../shared/input-error.ts'
import { commitTree } from '../../git/commit-tree.ts'
import { isAncestor } from '../../git/revisions.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Store } from '../../store/store.ts'
import { ownRange } from '../own-range.ts'
import { compare, type Comparison, withChange } from './compare.ts'
import { keep, survey } from './outlook.ts'
import { readBranches, strandOf, strandsUnder } from './strands.ts'

export type Update = Extract<TaskRow['origin'], { kind: 'update' }>

/** The update from the local branch that the run is delivered to. */
export async function planUpdate(
  store: Store,
  run: RunRow,
): Promise<{ branch: string; origin: Update }> {
  const { repo, base, head } = run
  const found = base.branch === null ? null : await survey(store, run, base.branch, { head })
  if (!found?.tip || !found.comparison)
    throw new InputError('The run has no base branch to update from.')
  const { branch, tip, comparison } = found
  if (await isAncestor(repo, tip, head))
    throw new InputError(`The run has all of ${branch} already.`)
  return { branch, origin: await updateTo(store, run, tip, comparison) }
}

/** The update from a commit that no local branch need have, such as a pull request's base. */
export async function planUpdateFrom(store: Store, run: RunRow, tip: string): Promise<Update> {
  const branches = await readBranches(store, run.repo)
  const strand = { ...strandOf(store, run, branches), head: run.head }
  const under = [...strandsUnder(store, run, branches).values()]
  return updateTo(store, run, tip, await compare(run.repo, strand, { tip, under }))
}

/** What an update takes in, such that it neither undoes the run's work nor meets it as a conflict. */
async function updateTo(
  store: Store,
  run: RunRow,
  tip: string,
  { merge, own, isPlain, from }: Comparison,
): Promise<Update> {
  const { repo, head } = run
  const origin = { kind: 'update' as const, commit: tip, ...(!isPlain && { from }) }
  if (!isPlain) await keep(run, `from-${tip}`, from)
  if (merge && !own.upTo) return origin
  // The base has work of the run, which would otherwise no longer count as the run's own.
  const tree = merge?.tree ?? `${tip}^{tree}`
  const updated = await commitTree(repo, { tree, parents: [tip], message: 'The run, updated' })
  const before = (await ownRange(store, run)).from
  const without = await withChange(repo, updated, { from: head, to: before, otherwise: before })
  await keep(run, `without-${tip}`, without)
  return { ...origin, without }
}
