import type { Delivery } from '../../shared/views/run.ts'
import { listInProse } from '../../shared/wording.ts'
import { isAncestor } from '../git/revisions.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { whyNoMoreTasks } from '../tasks/append.ts'
import { tasksOf } from '../tasks/rows.ts'
import { pathsChanged } from '../workspace/work.ts'
import type { Comparison } from './target/compare.ts'

interface Refusal {
  cause: string
  branch: string
  /** The commit that the branch is at. */
  base: string
  comparison: Comparison
  /** Of the commit that was checked, if it came to one. */
  tree: string | undefined
}

/** What to do about a merge that conflicts or fails its checks. An update is advised only where it can be had. */
export async function advise(
  store: Store,
  run: RunRow,
  { cause, branch, base, comparison: { merge }, tree }: Refusal,
): Promise<Pick<Delivery, 'message' | 'needsUpdate'>> {
  const hooked = merge && tree ? await pathsChanged(run, { from: merge.tree, to: tree }) : []
  const hook = hooked.length > 0 ? ` A git hook changed ${listInProse(hooked)} in that commit.` : ''
  if (await isAncestor(run.repo, base, run.head)) {
    const advice = hook
      ? `Mend the hook, or commit on ${run.branch} what satisfies both it and the checks, and try again.`
      : `The run has all of ${branch}, so the fault is its own or this machine's. Commit a fix on ${run.branch}, or mend the machine, and try again.`
    return { message: `${cause}${hook} ${advice}` }
  }
  if (whyNoMoreTasks({ run, tasks: tasksOf(store, run.id) })) {
    const advice = `The run can take no update now. Merge ${branch} into ${run.branch} yourself, mend it there, and try again.`
    return { message: `${cause}${hook} ${advice}` }
  }
  const advice = 'An update from the base merges it into the run and repairs what breaks.'
  return { message: `${cause} ${advice}${hook}`, needsUpdate: true }
}
