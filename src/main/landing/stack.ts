import { commitTree } from '../git/commit-tree.ts'
import { mergeCommits } from '../git/merge.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import { parentsOf, workOf } from '../workspace/work.ts'

/** Names the task's row in its commit, so that a replay can tell what has landed. */
export const TRAILER = 'Downbeat-Task'

export interface Landing {
  task: TaskRow
  from: string
  commit: string
}

interface Stack {
  stacked: (Landing & { tree: string })[]
  /** Those that conflict with the head itself. One that conflicts within the batch waits for the next. */
  conflicts: { task: TaskRow; paths: string[] }[]
}

/** One commit for each task, on top of the run's head. No ref moves. */
export async function stackTasks(
  { repo, head }: RunRow,
  batch: readonly TaskRow[],
): Promise<Stack> {
  const stack: Stack = { stacked: [], conflicts: [] }
  let from = head
  for (const task of batch) {
    const work = workOf(task)
    const merge =
      task.base === from
        ? { kind: 'clean' as const, tree: work.tree }
        : await mergeCommits(repo, from, work.commit)
    if (merge.kind === 'conflict') {
      if (from === head) stack.conflicts.push({ task, paths: merge.paths })
      continue
    }
    const commit = await commitTree(repo, {
      tree: merge.tree,
      parents: parentsOf(task, from),
      message: [task.task.title.replace(/\s+/g, ' '), task.summary].filter(Boolean).join('\n\n'),
      trailers: { [TRAILER]: task.id },
    })
    stack.stacked.push({ task, from, commit, tree: merge.tree })
    from = commit
  }
  return stack
}
