import { replacePaths } from '../git/replace-paths.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { pathsChanged } from './work.ts'

// Litter is what set-up adds to a worktree or rewrites in it, and git does not ignore. It must not land.

/** `tree` without its litter. A file that was edited afterwards is work. */
export async function withoutLitter(
  run: RunRow,
  { litter }: TaskRow,
  tree: string,
): Promise<string> {
  let clean = tree
  for (const { from, to } of litter.toReversed()) {
    const dropped = await pathsChanged(run, { from, to })
    const edited = to === clean ? [] : await pathsChanged(run, { from: to, to: clean })
    const paths = dropped.filter((path) => !edited.includes(path))
    clean = await replacePaths(run.repo, clean, { source: from, paths })
  }
  return clean
}
