import { InputError } from '../../shared/input-error.ts'
import { type ConductorState, versionOf } from '../conductor/state.ts'
import { isAncestor, resolveCommit } from '../git/revisions.ts'
import type { Downbeat } from '../planning/conductor-state.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'

/**
 * The commit that a version of the run's plan builds on. A re-plan leaves out what has landed, so
 * its versions build on that: on the run's head, or on what it was before their own tasks landed.
 */
export async function startingPoint(
  { store }: Tools<'store'>,
  run: RunRow,
  state: ConductorState<Downbeat>,
  version: number,
): Promise<string> {
  // After the first version, only a re-plan has the planner draft afresh.
  const isOfReplan = state.versions.slice(1, version).some(({ origin }) => origin === 'generated')
  let commit = isOfReplan ? run.head : (run.startedFrom ?? run.base.commit)
  if (commit === run.base.commit) return commit
  if ((await resolveCommit(run.repo, commit)) === null)
    throw new InputError(
      `Version ${version} builds on ${commit.slice(0, 7)}, which the repository no longer has.`,
    )

  const own = new Set(versionOf(state, version).plan.tasks.map(({ id }) => id))
  for (const { task, state: now } of store.tasks.of(run.id)) {
    const before = own.has(task.id) && now.is === 'landed' && now.change?.from
    if (before && (await isAncestor(run.repo, before, commit))) commit = before
  }
  return commit
}
