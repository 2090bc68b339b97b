import { listChanges } from '../git/changed-files.ts'
import { snapshotTree } from '../git/snapshot.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { recordProgress } from '../tasks/rows.ts'
import { holdOf } from '../tasks/state.ts'
import type { Fleet } from '../store/tools.ts'
import type { AtWork } from './work.ts'

// Litter is what set-up and checks drop in a worktree, and git does not ignore. It must not land.

/** Call it after commands have run on `from`. True if the worktree still holds exactly that tree. */
export async function noteLitter(
  { store }: Fleet,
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

/** The litter in `tree`. A file that the task declares, or that was edited afterwards, is work. */
export async function litterIn(
  { repo }: RunRow,
  { litter, task }: TaskRow,
  tree: string,
): Promise<string[]> {
  const found = await Promise.all(
    litter.map(async ({ from, to }) => {
      const dropped = await listChanges(repo, { from, to })
      const since = to === tree ? [] : await listChanges(repo, { from: to, to: tree })
      const work = new Set([...task.writes, ...since.map(({ path }) => path)])
      return dropped.flatMap(({ status, path }) =>
        status === 'added' && !work.has(path) ? path : [],
      )
    }),
  )
  return [...new Set(found.flat())]
}
