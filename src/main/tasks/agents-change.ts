import type { Range } from '../git/history.ts'
import { mergeFrom } from '../git/merge.ts'
import type { RunRow } from '../store/rows/run.ts'
import { mergeOf, mergeStartOf, type TaskRow } from '../store/rows/task.ts'
import { baseOf, pathsChanged, workOf } from '../workspace/work.ts'

/** In an update, what the base branch brings is the conductor's own, and a conflict must be resolved wherever it is. */
export async function agentsChange(
  run: RunRow,
  task: TaskRow,
): Promise<{ range: Range; files: string[] }> {
  const to = workOf(task).tree
  const merged = mergeOf(task)
  if (!merged) return { range: { from: baseOf(task), to }, files: task.files }
  const merge = await mergeFrom(run.repo, mergeStartOf(task), baseOf(task), merged)
  const range = { from: merge.tree, to }
  const conflicted = merge.kind === 'conflict' ? merge.paths : []
  const changed = await pathsChanged(run, range)
  return { range, files: changed.filter((path) => !conflicted.includes(path)) }
}
