import type { Tools } from '../store/tools.ts'
import { workingTree } from '../workspace/working-tree.ts'
import { type AtWork, baseOf, commitWork, pathsChanged, type Work } from '../workspace/work.ts'
import { readTask, recordProgress } from './rows.ts'
import type { Task } from './state.ts'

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
