import { snapshotTree } from '../git/snapshot.ts'
import type { Tools } from '../store/tools.ts'
import {
  type AtWork,
  baseOf,
  commitWork,
  pathsChanged,
  type Work,
  workingTree,
} from '../workspace/work.ts'
import { readTask, recordProgress } from './rows.ts'
import { holdOf, type Task } from './state.ts'

/** Commits the worktree, whatever the agent did with git, and has a ref hold the commit. */
export async function saveWork(
  { store }: Tools<'store'>,
  atWork: AtWork,
): Promise<Task & { work: Work }> {
  const { run, task } = atWork
  const tree = await workingTree(atWork)
  if (task.work?.tree === tree) return { ...readTask(store, task.id), work: task.work }
  const [work, files] = await Promise.all([
    commitWork(run, task, tree, baseOf(task)),
    pathsChanged(run, { from: baseOf(task), to: tree }),
  ])
  return { ...recordProgress(store, task.id, { work, files }), work }
}

/** Call it after commands have run on `from`. True if the worktree still holds exactly that tree. */
export async function noteLitter(
  { store }: Tools<'store'>,
  { run, task, worktree }: AtWork,
  from: string,
): Promise<boolean> {
  const to = await snapshotTree(run.repo, worktree.path)
  if (to === from) return true
  // In a held task, the new files may be a person's.
  const now = store.tasks.require(task.id)
  if (!holdOf(now)) recordProgress(store, task.id, { litter: [...now.litter, { from, to }] })
  return false
}
