import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { ChangedFile, DiffScope } from '../../../shared/views/changes.ts'
import type { Fleet } from '../../fleet/fleet.ts'
import { workingTree } from '../../fleet/task/work.ts'
import { tasksOf } from '../../fleet/tasks.ts'
import { worktreeOf } from '../../fleet/worktrees.ts'
import { changedFiles } from '../../git/changed-files.ts'
import type { Range } from '../../git/history.ts'
import { listTree } from '../../git/list-tree.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'

/** Past this many, the paths would not fit on a command line, and the whole tree is listed. */
const MAX_NAMED_PATHS = 100

export async function diffFiles(
  fleet: Fleet,
  run: RunRow,
  scope: DiffScope,
): Promise<ChangedFile[]> {
  const tasks = tasksOf(fleet.store, run.id)
  if (scope.kind === 'run') {
    const written = tasks.flatMap(({ state, files, task, mergeOf }) =>
      state === 'landed' && !mergeOf ? files.map((path) => ({ path, id: task.id })) : [],
    )
    const writers = Map.groupBy(written, ({ path }) => path)
    return filesIn(
      run,
      { from: run.base.commit, to: run.head },
      (path) => writers.get(path)?.map(({ id }) => id) ?? [],
    )
  }
  // Under eager scheduling a wave's commits are not in a row, so each task's own are listed.
  const files = []
  for (const row of tasks.filter(({ wave, task }) =>
    scope.kind === 'wave' ? wave === scope.wave : task.id === scope.taskId,
  )) {
    const range =
      scope.kind === 'task' || row.state === 'landed' ? await rangeOf(fleet, run, row) : null
    if (range) files.push(...(await filesIn(run, range, () => [row.task.id])))
  }
  return files
}

async function rangeOf(fleet: Fleet, run: RunRow, task: TaskRow): Promise<Range | null> {
  const { landing, base, work } = task
  if (landing?.state === 'landed') return { from: landing.from, to: landing.commit }
  if (base === null) return null
  const worktree = worktreeOf(fleet, run.id, task.id)
  const isLive =
    worktree && fleet.store.worktrees.require(worktree.id).at !== null && existsSync(worktree.path)
  if (isLive) return { from: base, to: await workingTree({ run, task, worktree }) }
  return work && { from: base, to: work.tree }
}

async function filesIn(
  { repo }: RunRow,
  range: Range,
  writersOf: (path: string) => string[],
): Promise<ChangedFile[]> {
  const files = await changedFiles(repo, range)
  if (files.length === 0) return []
  const entries = await listTree(
    repo,
    range.to,
    files.length > MAX_NAMED_PATHS ? [] : files.map(({ path }) => path),
  )
  const blobs = new Map(entries.map(({ path, id }) => [path, id]))
  return files.map((file) => ({
    ...file,
    ...range,
    fingerprint: hash('sha1', `${file.path}\0${blobs.get(file.path)}`).slice(0, 12),
    taskIds: writersOf(file.path),
  }))
}
