import { refreshSetUp } from '../checks/set-up.ts'
import type { StepRunner } from '../engine/step-runner.ts'
import { descendingFrom, type Merge, mergeFrom } from '../git/merge.ts'
import { replacePaths } from '../git/replace-paths.ts'
import { isLockfile } from '../project/lockfiles.ts'
import { mergeStartOf } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { keepLitter } from '../workspace/litter.ts'
import { resetWorktree } from '../workspace/worktrees.ts'
import { commitWork, pathsChanged } from '../workspace/work.ts'
import { tellTask } from './rows.ts'
import type { Task } from './state.ts'
import type { TaskVisit } from './visit.ts'

/**
 * Puts the merge of `source` and the run's head into the task's worktree, markers and all. Git does
 * the merging, so the agent touches only what conflicts. Lockfiles are left for their own tools.
 */
export async function catchUp(
  tools: Tools<'store' | 'home' | 'env'>,
  visit: TaskVisit,
  /** A commit, or a merge with the head that has been made already. */
  source: () => Promise<string | Merge>,
  step: StepRunner,
): Promise<Task> {
  const { run, task } = visit
  // Recorded before the worktree changes: merging a second time would nest the markers.
  const merged = await step.do('merge', async () => {
    const given = await source()
    const head = await descendingFrom(run.repo, task.base, run.head)
    const from = task.base === null ? mergeStartOf(task) : null
    const merge = typeof given === 'string' ? await mergeFrom(run.repo, from, given, head) : given
    const paths = merge.kind === 'conflict' ? merge.paths : []
    const staleLockfiles = paths.filter(isLockfile)
    const tree =
      staleLockfiles.length > 0
        ? await replacePaths(run.repo, merge.tree, { source: run.head, paths: staleLockfiles })
        : merge.tree
    return {
      base: run.head,
      work: await commitWork(run, task, tree, run.head),
      files: await pathsChanged(run, { from: run.head, to: tree }),
      conflicted: paths.filter((path) => !isLockfile(path)),
      staleLockfiles,
    }
  })
  const { commit } = merged.work
  await resetWorktree(tools, run, task.id, commit, { keepIgnored: task.base !== null })
  const left =
    merged.conflicted.length + merged.staleLockfiles.length > 0
      ? null
      : await refreshSetUp(tools, visit, commit)
  const litter = await keepLitter(visit, commit, left)
  return tellTask(tools.store, task.id, { type: 'caughtUp', changes: { ...merged, litter } })
}
