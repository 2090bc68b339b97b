import type { Range } from '../git/history.ts'
import { mergeFrom } from '../git/merge.ts'
import { replacePaths } from '../git/replace-paths.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isUndo, mergeOf, mergeStartOf, type TaskRow } from '../store/rows/task.ts'
import { baseOf, pathsChanged, workOf } from '../workspace/work.ts'
import { changesUndoneBy, revertOn } from './undo/revert.ts'

/** In an update, what the base branch brings is the conductor's own, and a conflict must be resolved wherever it is. */
export async function agentsChange(
  run: RunRow,
  task: TaskRow,
): Promise<{ range: Range; files: string[] }> {
  const to = workOf(task).tree
  if (isUndo(task)) return beyondTheRevert(run, task)
  const merged = mergeOf(task)
  if (!merged) return { range: { from: baseOf(task), to }, files: task.files }
  const merge = await mergeFrom(run.repo, mergeStartOf(task), baseOf(task), merged)
  const range = { from: merge.tree, to }
  const conflicted = merge.kind === 'conflict' ? merge.paths : []
  const changed = await pathsChanged(run, range)
  return { range, files: changed.filter((path) => !conflicted.includes(path)) }
}

/** The undone tasks' own tests go with them, so a conflicted file is held to what it was before those. */
async function beyondTheRevert(
  run: RunRow,
  task: TaskRow,
): Promise<{ range: Range; files: string[] }> {
  const revert = await revertOn(run, task, baseOf(task))
  const conflicted = revert.kind === 'conflict' ? revert.paths : []
  const source = changesUndoneBy(task).at(-1)?.from ?? baseOf(task)
  const from = await replacePaths(run.repo, revert.tree, { source, paths: conflicted })
  const range = { from, to: workOf(task).tree }
  const changed = await pathsChanged(run, range)
  return { range, files: changed.filter((path) => !conflicted.includes(path)) }
}
