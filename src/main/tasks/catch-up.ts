import type { StepRunner } from '../engine/step-runner.ts'
import { mergeCommits } from '../git/merge.ts'
import { replacePaths } from '../git/replace-paths.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { tellTask } from './rows.ts'
import type { Task } from './state.ts'
import type { Tools } from '../store/tools.ts'
import { isLockfile } from '../project/lockfiles.ts'
import { resetWorktree } from '../workspace/worktrees.ts'
import { commitWork, pathsChanged } from '../workspace/work.ts'

/**
 * Puts the merge of `source` and the run's head into the task's worktree, markers and all. Git does
 * the merging, so the agent touches only what conflicts. Lockfiles are left for their own tools.
 */
export async function catchUp(
  tools: Tools<'store' | 'home'>,
  { run, task }: { run: RunRow; task: TaskRow },
  source: () => Promise<string>,
  step: StepRunner,
): Promise<Task> {
  // Recorded before the worktree changes: merging a second time would nest the markers.
  const merged = await step.do('merge', async () => {
    const merge = await mergeCommits(run.repo, await source(), run.head)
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
  await resetWorktree(tools, run, task.id, merged.work.commit)
  return tellTask(tools.store, task.id, { type: 'caughtUp', changes: { ...merged, litter: [] } })
}
