import { findReverted, findTrailers } from '../git/history.ts'
import { mergeFrom } from '../git/merge.ts'
import { isAncestor, mergeBase, resolveCommit, treeOf } from '../git/revisions.ts'
import { TASK_TRAILER } from '../project/naming/templates.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Undoing } from '../store/rows/task-state.ts'
import { mergeOf, type TaskRow } from '../store/rows/task.ts'
import { pathsChanged } from '../workspace/work.ts'

export interface TakenBack {
  /** By the id of the row. */
  gone: Map<string, Undoing>
  back: string[]
}

interface Landed {
  task: TaskRow
  from: string
  commit: string
}

/** Which landed tasks a tip that a person made is without, and which undone ones it has again. */
export async function findTakenBack(
  run: RunRow,
  tasks: readonly TaskRow[],
  tip: string,
): Promise<TakenBack> {
  const { repo, head } = run
  const found: TakenBack = { gone: new Map(), back: [] }
  const shared = (await resolveCommit(repo, head)) && (await mergeBase(repo, head, tip))
  if (!shared) return found
  const range = { from: shared, to: tip }
  const reverted = await findReverted(repo, range)
  const remade = new Set((await findTrailers(repo, range, TASK_TRAILER)).map(({ value }) => value))

  const changedSince = new Map<string, Promise<Set<string>>>()
  async function isAsIn(commit: string, paths: readonly string[]): Promise<boolean> {
    const changed =
      changedSince.get(commit) ??
      pathsChanged(run, { from: commit, to: tip }).then((all) => new Set(all))
    changedSince.set(commit, changed)
    const known = await changed
    return !paths.some((path) => known.has(path))
  }
  async function changesNothing(on: string, from: string, to: string): Promise<boolean> {
    const merge = await mergeFrom(repo, from, on, to)
    return merge.kind === 'clean' && merge.tree === (await treeOf(repo, on))
  }
  const has = ({ from, commit }: Landed): Promise<boolean> => changesNothing(tip, from, commit)
  const lacks = ({ from, commit }: Landed, on = tip): Promise<boolean> =>
    changesNothing(on, commit, from)

  async function howGone(landed: Landed, paths: string[]): Promise<Undoing['how'] | null> {
    const { task, commit } = landed
    if (shared !== head && !remade.has(task.id) && !(await isAncestor(repo, commit, tip))) {
      const merged = mergeOf(task)
      if (merged) return (await isAncestor(repo, merged, tip)) ? null : 'reset'
      const wasThere = await isAncestor(repo, commit, head)
      if (wasThere && shared && (await isAsIn(shared, paths))) return 'reset'
      if (!(await isAsIn(head, paths)) && (await lacks(landed))) return 'reset'
    }
    if (mergeOf(task) || (await isAsIn(head, paths))) return null
    if (reverted.has(commit) && !(await has(landed))) return 'revert'
    // A later task may have taken the work out, as its own job.
    return (await lacks(landed)) && !(await lacks(landed, head)) ? 'revert' : null
  }

  const unclear: [Landed, string[]][] = []
  const before: string[] = []
  for (const task of tasks) {
    const { state } = task
    const change = 'change' in state && state.change
    const isUntouched = state.is === 'landed' && shared === head && (await isAsIn(head, task.files))
    if (!change || isUntouched || !(await resolveCommit(repo, change.commit))) continue
    const landed = { task, ...change }
    const paths = await pathsChanged(run, { from: change.from, to: change.commit })
    if (state.is === 'undone') {
      const isAsItWas =
        (await resolveCommit(repo, state.was)) &&
        (await isAncestor(repo, change.commit, tip)) &&
        (await isAsIn(state.was, paths))
      if (isAsItWas || ((await has(landed)) && !(await lacks(landed)))) found.back.push(task.id)
      continue
    }
    const how = await howGone(landed, paths)
    if (how) {
      found.gone.set(task.id, { how, was: head, with: null })
      before.push(change.from)
    } else if (!mergeOf(task) && !(await isAsIn(head, paths))) unclear.push([landed, paths])
  }
  // Work on the lines of a task that went cannot be merged either way, but its files show it gone too.
  for (const [{ task, from }, paths] of unclear)
    for (const commit of before)
      if ((await isAsIn(commit, paths)) && (await isAncestor(repo, commit, from)))
        found.gone.set(task.id, { how: 'revert', was: head, with: null })
  return found
}
