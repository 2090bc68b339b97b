import { commitTree } from '../git/commit-tree.ts'
import { findTrailers, type Range } from '../git/history.ts'
import { descendingFrom, mergeCommits } from '../git/merge.ts'
import { resolveCommit, treeOf } from '../git/revisions.ts'
import { TASK_TRAILER, taskMessage } from '../project/naming/templates.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import { hasLanded } from '../tasks/state.ts'
import { parentsOf, workOf } from '../workspace/work.ts'

export interface Landing {
  task: TaskRow
  from: string
  commit: string
}

export type Stacked = Landing & { tree: string }

interface Stack {
  stacked: Stacked[]
  /** Those that conflict with the head itself. One that conflicts with what is still to land waits for the next. */
  conflicts: { task: TaskRow; paths: string[] }[]
}

/** One commit for each task, on top of `onto`. No ref moves. */
export async function stackTasks(
  run: RunRow,
  batch: readonly TaskRow[],
  onto: string,
): Promise<Stack> {
  const { repo, head } = run
  const stack: Stack = { stacked: [], conflicts: [] }
  let from = onto
  for (const task of batch) {
    const work = workOf(task)
    const merge =
      task.base === from
        ? { kind: 'clean' as const, tree: work.tree }
        : await mergeCommits(repo, await descendingFrom(repo, task.base, from), work.commit)
    if (merge.kind === 'conflict') {
      if (from === head) stack.conflicts.push({ task, paths: merge.paths })
      continue
    }
    const stacked = await commitTask(run, task, from, merge.tree)
    stack.stacked.push(stacked)
    from = stacked.commit
  }
  return stack
}

export async function commitTask(
  { id: run, repo, naming }: RunRow,
  task: TaskRow,
  from: string,
  tree: string,
): Promise<Stacked> {
  const { id, title } = task.task
  const facts = { run, task: id, title, summary: task.summary ?? '', paths: task.files }
  const { message, trailers } = taskMessage(facts, naming)
  const commit = await commitTree(repo, {
    tree,
    parents: parentsOf(task, from),
    message,
    trailers: { ...trailers, [TASK_TRAILER]: task.id },
  })
  return { task, from, commit, tree }
}

/** The commits whose trailers name a task of the run that has not landed. Anyone can write one. */
export async function landingsIn(store: Store, run: RunRow, range: Range): Promise<Landing[]> {
  const landings: Landing[] = []
  for (const { commit, value } of await findTrailers(run.repo, range, TASK_TRAILER)) {
    const task = store.tasks.get(value)
    const from = await resolveCommit(run.repo, `${commit}^`)
    if (task?.runId === run.id && !hasLanded(task) && from) landings.push({ task, from, commit })
  }
  return landings
}

/** Whether the commit has the tree that stacking the task's saved work would give. */
export async function holdsJustItsWork(
  { repo }: RunRow,
  { task, from, commit }: Landing,
): Promise<boolean> {
  if (!task.work) return false
  const merge = await mergeCommits(repo, from, task.work.commit)
  return merge.kind === 'clean' && merge.tree === (await treeOf(repo, commit))
}
