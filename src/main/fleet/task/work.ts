import { listChanges } from '../../git/changed-files.ts'
import { commitTree } from '../../git/commit-tree.ts'
import { setRef } from '../../git/refs.ts'
import { replacePaths } from '../../git/replace-paths.ts'
import { snapshotTree } from '../../git/snapshot.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { type Fleet, runRefs } from '../fleet.ts'
import type { Worktree } from '../worktrees.ts'

interface AtWork {
  run: RunRow
  task: TaskRow
  worktree: Worktree
}

export type Work = NonNullable<TaskRow['work']>

/** The files that are really in the worktree, less what set-up and checks have dropped there. */
export async function workingTree({ run, task, worktree }: AtWork): Promise<string> {
  const tree = await snapshotTree(run.repo, worktree.path)
  const dropped = await Promise.all(task.litter.map((range) => listChanges(run.repo, range)))
  const paths = dropped
    .flat()
    .filter(({ status, path }) => status === 'added' && !task.task.writes.includes(path))
    .map(({ path }) => path)
  return paths.length === 0 ? tree : replacePaths(run.repo, tree, { source: baseOf(task), paths })
}

/** Call it after commands have run on `from`, and before anyone else has been at the files. */
export async function noteLitter(
  { store }: Fleet,
  { run, task, worktree }: AtWork,
  from: string,
): Promise<void> {
  const to = await snapshotTree(run.repo, worktree.path)
  if (to === from) return
  store.tasks.patch(task.id, ({ litter, hold }) =>
    hold ? {} : { litter: [...litter, { from, to }] },
  )
}

/** Commits the worktree, whatever the agent did with git, and has a ref hold the commit. */
export async function saveWork(
  { store }: Fleet,
  atWork: AtWork,
): Promise<TaskRow & { work: Work }> {
  const { run, task } = atWork
  const tree = await workingTree(atWork)
  if (task.work?.tree === tree) return { ...task, work: task.work }
  const [work, changes] = await Promise.all([
    commitWork(run, task, tree, baseOf(task)),
    listChanges(run.repo, { from: baseOf(task), to: tree }),
  ])
  const files = changes.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]))
  return { ...store.tasks.patch(task.id, { work, files }), work }
}

export async function commitWork(
  run: RunRow,
  task: TaskRow,
  tree: string,
  base: string,
): Promise<Work> {
  const parents = task.mergeOf ? [base, task.mergeOf] : [base]
  const commit = await commitTree(run.repo, {
    tree,
    parents,
    message: `Work so far: ${task.task.title}`,
  })
  await setRef(run.repo, `${runRefs(run.id)}/${task.id.slice(run.id.length + 1)}`, commit)
  return { commit, tree }
}

export function baseOf({ base, task }: TaskRow): string {
  if (base === null) throw new Error(`Task "${task.id}" has no worktree yet.`)
  return base
}

export function workOf({ work, task }: TaskRow): Work {
  if (work === null) throw new Error(`Task "${task.id}" has saved no work yet.`)
  return work
}
