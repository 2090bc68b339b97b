import { pathMatcher } from '../../../shared/plan/paths.ts'
import { isByGit, type TaskRow } from '../../store/rows/task.ts'

/** The tasks that build on this one, however indirectly, in the order of their waves. */
export function dependentsOf<Row extends TaskRow>(root: TaskRow, tasks: readonly Row[]): Row[] {
  const found: Row[] = []
  const ids = new Set([root.task.id])
  const files = root.files.map((path) => ({ path, wave: root.wave }))
  for (const row of tasks.toSorted((a, b) => a.wave - b.wave)) {
    if (row.wave <= root.wave || isByGit(row)) continue
    // A later plan has no edge to what had landed before it, but its tasks still say what they read.
    const isRead = row.task.reads.length > 0 && pathMatcher(row.task.reads)
    const reads = isRead && files.some(({ path, wave }) => wave < row.wave && isRead(path))
    if (!reads && !row.waitsFor.some((id) => ids.has(id))) continue
    found.push(row)
    ids.add(row.task.id)
    files.push(...row.files.map((path) => ({ path, wave: row.wave })))
  }
  return found
}
