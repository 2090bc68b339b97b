import { listChanges } from '../git/changed-files.ts'
import { commitTree } from '../git/commit-tree.ts'
import type { Range } from '../git/history.ts'
import { setRef } from '../git/refs.ts'
import { replacePaths } from '../git/replace-paths.ts'
import { snapshotTree } from '../git/snapshot.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { readTask, recordProgress } from '../tasks/rows.ts'
import { mergeOf, type Task } from '../tasks/state.ts'
import { type Fleet, runRefs } from '../store/tools.ts'
import type { Worktree } from './worktrees.ts'
import { litterIn } from './litter.ts'

export interface AtWork {
  run: RunRow
  task: TaskRow
  worktree: Worktree
}

export type Work = NonNullable<TaskRow['work']>

/** The files that are really in the worktree, less its litter. */
export async function workingTree({ run, task, worktree }: AtWork): Promise<string> {
  const tree = await snapshotTree(run.repo, worktree.path)
  const paths = await litterIn(run, task, tree)
  return replacePaths(run.repo, tree, { source: baseOf(task), paths })
}

/** Both names of a file that was renamed. */
export async function pathsChanged({ repo }: RunRow, range: Range): Promise<string[]> {
  const changes = await listChanges(repo, range)
  return changes.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]))
}

/** Commits the worktree, whatever the agent did with git, and has a ref hold the commit. */
export async function saveWork({ store }: Fleet, atWork: AtWork): Promise<Task & { work: Work }> {
  const { run, task } = atWork
  const tree = await workingTree(atWork)
  if (task.work?.tree === tree) return { ...readTask(store, task.id), work: task.work }
  const [work, files] = await Promise.all([
    commitWork(run, task, tree, baseOf(task)),
    pathsChanged(run, { from: baseOf(task), to: tree }),
  ])
  return { ...recordProgress(store, task.id, { work, files }), work }
}

export async function commitWork(
  run: RunRow,
  task: TaskRow,
  tree: string,
  base: string,
): Promise<Work> {
  const commit = await commitTree(run.repo, {
    tree,
    parents: parentsOf(task, base),
    message: `Work so far: ${task.task.title}`,
  })
  await setRef(run.repo, refOf(task), commit)
  return { commit, tree }
}

/** An update is a merge, so that git knows what the run has taken in. */
export const parentsOf = (task: TaskRow, base: string): string[] =>
  [base, mergeOf(task)].filter((parent) => parent !== null)

export const refOf = ({ id, runId }: TaskRow): string =>
  `${runRefs(runId)}/${id.slice(runId.length + 1)}`

export function baseOf({ base, task }: TaskRow): string {
  if (base === null) throw new Error(`Task "${task.id}" has no worktree yet.`)
  return base
}

export function workOf({ work, task }: TaskRow): Work {
  if (work === null) throw new Error(`Task "${task.id}" has saved no work yet.`)
  return work
}
