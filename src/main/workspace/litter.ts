import { listChanges } from '../git/changed-files.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'

// Litter is what set-up and checks drop in a worktree, and git does not ignore. It must not land.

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
