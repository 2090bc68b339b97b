import { commitTree } from '../git/commit-tree.ts'
import { setRef } from '../git/refs.ts'
import { replacePaths } from '../git/replace-paths.ts'
import { hasObject } from '../git/revisions.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { copiedInto } from './ignored-work.ts'
import { type AtWork, pathsChanged, refOf } from './work.ts'

// Litter is what set-up adds to a worktree or rewrites in it, and git does not ignore. It must not land.

/** Records what set-up made of `commit`. A ref holds both sides, since git may prune at any time. */
export async function keepLitter(
  { run, task, worktree }: AtWork,
  commit: string,
  left: string | null,
): Promise<TaskRow['litter']> {
  if (left === null) return []
  const copied = await copiedInto(run, worktree)
  const changed = await pathsChanged(run, { from: commit, to: left })
  if (changed.length === 0) return []
  const to = await replacePaths(run.repo, left, {
    source: commit,
    paths: changed.filter((path) => copied.includes(path)),
  })
  const message = `Left by set-up: ${task.task.title}`
  await setRef(
    run.repo,
    `${refOf(task)}-setup`,
    await commitTree(run.repo, { tree: to, parents: [commit], message }),
  )
  return [{ from: commit, to }]
}

/** `tree` without its litter. A file that was edited afterwards is work. */
export async function withoutLitter(
  run: RunRow,
  { litter }: TaskRow,
  tree: string,
): Promise<string> {
  let clean = tree
  for (const { from, to } of litter.toReversed()) {
    // No ref holds what 0.1.0 recorded.
    if (!(await hasObject(run.repo, from)) || !(await hasObject(run.repo, to))) continue
    const dropped = await pathsChanged(run, { from, to })
    const edited = to === clean ? [] : await pathsChanged(run, { from: to, to: clean })
    const paths = dropped.filter((path) => !edited.includes(path))
    clean = await replacePaths(run.repo, clean, { source: from, paths })
  }
  return clean
}
