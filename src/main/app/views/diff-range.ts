import { existsSync } from 'node:fs'
import { InputError } from '../../../shared/input-error.ts'
import type { DiffScope } from '../../../shared/views/changes.ts'
import { mergeRange } from '../../delivery/own-range.ts'
import type { Range } from '../../git/history.ts'
import { type Joined, joinRanges } from '../../git/join-ranges.ts'
import { resolveCommit } from '../../git/revisions.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { tasksOf } from '../../tasks/rows.ts'
import { workingTree } from '../../workspace/working-tree.ts'
import { worktreeOf } from '../../workspace/worktrees.ts'
import { requireRun } from '../backend.ts'
import { branchRange, rangeBetween } from './branch.ts'

/** What a scope's diff compares. Null where there is nothing to show yet. */
export async function diffRange(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  scope: DiffScope,
): Promise<(Range & Partial<Joined>) | null> {
  if (scope.kind === 'run')
    return (await mergeRange(tools.store, run)) ?? branchRange(tools.store, run)
  if (scope.kind === 'against')
    return rangeBetween(tools.store, requireRun(tools, scope.runId), run)
  if (scope.kind === 'commit') {
    const from = await resolveCommit(run.repo, `${scope.commit}^`)
    if (!from) throw new InputError(`The repository has no commit before ${scope.commit}.`)
    return { from, to: scope.commit }
  }
  const tasks = tasksIn(tools, run, scope)
  // Under eager scheduling a wave's commits are not in a row.
  if (scope.kind === 'wave')
    return joinRanges(
      run.repo,
      tasks.flatMap((task) => landedRange(task) ?? []),
    )
  return tasks[0] ? taskRange(tools, run, tasks[0]) : null
}

export function tasksIn({ store }: Tools<'store'>, run: RunRow, scope: DiffScope): TaskRow[] {
  return tasksOf(store, run.id).filter(({ wave, task }) => {
    if (scope.kind === 'wave') return wave === scope.wave
    return scope.kind === 'task' ? task.id === scope.taskId : scope.kind === 'run'
  })
}

const landedRange = ({ state }: TaskRow): Range | null =>
  'change' in state && state.change ? { from: state.change.from, to: state.change.commit } : null

async function taskRange(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  task: TaskRow,
): Promise<Range | null> {
  const { base, work } = task
  const landed = landedRange(task)
  if (landed || base === null) return landed
  const worktree = worktreeOf(tools, run.id, task.id)
  const isLive =
    worktree && tools.store.worktrees.require(worktree.id).at !== null && existsSync(worktree.path)
  if (isLive) return { from: base, to: await workingTree({ run, task, worktree }) }
  return work && { from: base, to: work.tree }
}
