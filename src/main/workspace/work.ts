import { listChanges } from '../git/changed-files.ts'
import { commitTree } from '../git/commit-tree.ts'
import type { Range } from '../git/history.ts'
import { setRef } from '../git/refs.ts'
import { runRefs } from '../store/places.ts'
import type { RunRow } from '../store/rows/run.ts'
import { mergeOf, type TaskRow } from '../store/rows/task.ts'
import type { Worktree } from './worktree.ts'

export interface AtWork {
  run: RunRow
  task: TaskRow
  worktree: Worktree
}

export type Work = NonNullable<TaskRow['work']>

/** Both names of a file that was renamed. */
export async function pathsChanged({ repo }: RunRow, range: Range): Promise<string[]> {
  const changes = await listChanges(repo, range)
  return changes.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]))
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
