import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { ChangedFile, DiffScope } from '../../../shared/views/changes.ts'
import { ownRange } from '../../delivery/own-range.ts'
import { changedFiles } from '../../git/changed-files.ts'
import type { Range } from '../../git/history.ts'
import { exactPatch } from '../../git/range-patch.ts'
import { isAncestor } from '../../git/revisions.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { mergeOf, type TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { tasksOf } from '../../tasks/rows.ts'
import { hasLanded } from '../../tasks/state.ts'
import { workingTree } from '../../workspace/working-tree.ts'
import { worktreeOf } from '../../workspace/worktrees.ts'

export async function diffFiles(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  scope: DiffScope,
): Promise<ChangedFile[]> {
  const tasks = tasksOf(tools.store, run.id)
  if (scope.kind === 'run') {
    const written = tasks.flatMap((row) =>
      hasLanded(row) && !mergeOf(row) ? row.files.map((path) => ({ path, id: row.task.id })) : [],
    )
    const writers = Map.groupBy(written, ({ path }) => path)
    return filesIn(
      run,
      ownRange(tools.store, run),
      (path) => writers.get(path)?.map(({ id }) => id) ?? [],
    )
  }
  // Under eager scheduling a wave's commits are not in a row, so each task's own are listed.
  const files = []
  for (const row of tasks.filter(({ wave, task }) =>
    scope.kind === 'wave' ? wave === scope.wave : task.id === scope.taskId,
  )) {
    const range = scope.kind === 'task' || hasLanded(row) ? await rangeOf(tools, run, row) : null
    if (range) files.push(...(await filesIn(run, range, () => [row.task.id])))
  }
  return joinShared(run, files)
}

export async function wholePatch(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  task: TaskRow | null,
): Promise<Uint8Array> {
  const range = task ? await rangeOf(tools, run, task) : ownRange(tools.store, run)
  return range ? exactPatch(run.repo, range) : new Uint8Array()
}

/** A file that several tasks of a wave wrote is listed once, from before the first to after the last. */
async function joinShared(run: RunRow, files: ChangedFile[]): Promise<ChangedFile[]> {
  const byPath = Map.groupBy(files, ({ path }) => path)
  const isShared = ({ path }: ChangedFile): boolean => byPath.get(path)?.length !== 1
  const [first, ...others] = new Map(files.filter(isShared).map((file) => [file.to, file])).values()
  if (!first) return files
  let { from, to } = first
  for (const other of others) {
    if (await isAncestor(run.repo, other.from, from)) from = other.from
    if (await isAncestor(run.repo, to, other.to)) to = other.to
  }
  const writersOf = (path: string): string[] =>
    byPath.get(path)?.flatMap(({ taskIds }) => taskIds) ?? []
  const joined = await filesIn(run, { from, to }, writersOf)
  return [
    ...files.filter((file) => !isShared(file)),
    ...joined.filter(({ taskIds }) => taskIds.length > 1),
  ]
}

async function rangeOf(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  task: TaskRow,
): Promise<Range | null> {
  const { state, base, work } = task
  if (state.is === 'landed' && state.change)
    return { from: state.change.from, to: state.change.commit }
  if (base === null) return null
  const worktree = worktreeOf(tools, run.id, task.id)
  const isLive =
    worktree && tools.store.worktrees.require(worktree.id).at !== null && existsSync(worktree.path)
  if (isLive) return { from: base, to: await workingTree({ run, task, worktree }) }
  return work && { from: base, to: work.tree }
}

async function filesIn(
  { repo }: RunRow,
  range: Range,
  writersOf: (path: string) => string[],
): Promise<ChangedFile[]> {
  const files = await changedFiles(repo, range)
  return files.map((file) => ({
    ...file,
    ...range,
    fingerprint: hash('sha1', file.fingerprint).slice(0, 12),
    taskIds: writersOf(file.path),
  }))
}
