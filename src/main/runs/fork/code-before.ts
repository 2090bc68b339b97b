import { InputError } from '../../../shared/input-error.ts'
import { listInProse, quoteTitle } from '../../../shared/wording.ts'
import { commitTree } from '../../git/commit-tree.ts'
import { findTrailers, listCommits, type LoggedCommit, messageOfCommit } from '../../git/history.ts'
import { mergeFrom } from '../../git/merge.ts'
import { isAncestor, mergeBase, resolveCommit, treeOf } from '../../git/revisions.ts'
import { short } from '../../landing/judge-tip.ts'
import { TASK_TRAILER } from '../../project/naming/templates.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { newBaseOf, type TaskRow } from '../../store/rows/task.ts'
import { parentsOf } from '../../workspace/work.ts'

type Change = { from: string; commit: string }

export interface Code {
  /** The commit of the base branch that it is built on. */
  base: string
  head: string
  /** The kept tasks, each with its commit in that line. */
  tasks: TaskRow[]
  notes: string[]
}

const changeOf = ({ state }: TaskRow): Change | null => ('change' in state ? state.change : null)

/**
 * A line of commits with the work of `kept` and of no other task. The run's own commits serve for as
 * long as they are all kept; where a later wave's task landed in between, the rest are made again.
 * No ref moves.
 */
export async function codeBefore(
  run: RunRow,
  all: readonly TaskRow[],
  kept: readonly TaskRow[],
  wave: number,
): Promise<Code> {
  const { repo } = run
  if (!(await resolveCommit(repo, run.head)))
    throw new InputError(`The repository no longer has the run's commit ${short(run.head)}.`)
  const start = await firstBase(run, all)
  const line = await listCommits(repo, run.head, [start])
  const owners = await ownersOf(run, all, start)
  const keptById = new Map(kept.map((row) => [row.id, row]))
  const ownerOf = ({ commit }: LoggedCommit): TaskRow | undefined => owners.get(commit)
  // A task that was undone and retried has two commits, and only the last is its work.
  const lastOf = new Map(line.map((each) => [ownerOf(each)?.id, each]))
  const lost = kept.find((row) => changeOf(row) && !lastOf.has(row.id))
  if (lost)
    throw new InputError(
      `${run.branch} was rewritten, and no commit of it is that of ${quoteTitle(lost.task)}, so its waves cannot be told apart.`,
    )
  const keptAs = (each: LoggedCommit): TaskRow | undefined => {
    const id = ownerOf(each)?.id
    return lastOf.get(id) === each ? keptById.get(id ?? '') : undefined
  }
  // A person's commit belongs if it came before the wave, or before work that is kept.
  const firstLater = line.findIndex((each) => (ownerOf(each)?.wave ?? -1) >= wave)
  const end = Math.max(firstLater === -1 ? line.length : firstLater, line.findLastIndex(keptAs) + 1)

  let head = line[0]?.parent ?? run.head
  const changes = new Map<string, Change>()
  const notes: string[] = []
  for (const each of line.slice(0, end)) {
    const task = keptAs(each)
    if (ownerOf(each) && !task) continue
    const from = head
    const made = await putOn(run, head, each, task)
    if (typeof made === 'string') head = made
    else if (task)
      throw new InputError(
        `${quoteTitle(task.task)} landed on work that the fork leaves out, in ${listInProse(made)}, and does not apply without it. Fork before another wave.`,
      )
    else
      notes.push(
        `Left out, since it does not apply to the earlier waves alone: ${short(each.commit)}, ${quoteTitle({ title: each.subject })}.`,
      )
    if (task) changes.set(task.id, { from, commit: head })
  }
  return {
    base: (await mergeBase(repo, run.base.commit, head)) ?? start,
    head,
    tasks: kept.map((row) => ({
      ...row,
      state: { is: 'landed', change: changes.get(row.id) ?? null },
    })),
    notes,
  }
}

/** The new head, or the paths that conflict. */
async function putOn(
  { repo }: RunRow,
  head: string,
  { commit, parent }: LoggedCommit,
  task: TaskRow | undefined,
): Promise<string | string[]> {
  if (parent === head) return commit
  const merge = await mergeFrom(repo, parent, head, commit)
  if (merge.kind === 'conflict') return merge.paths
  // Such as a revert of what was left out.
  if (!task && merge.tree === (await treeOf(repo, head))) return head
  return commitTree(repo, {
    tree: merge.tree,
    parents: task ? parentsOf(task, head) : [head],
    message: await messageOfCommit(repo, commit),
  })
}

/** An update moves the run's base commit, perhaps past some of its own work. */
async function firstBase({ repo, base }: RunRow, all: readonly TaskRow[]): Promise<string> {
  let first = base.commit
  if (!all.some(newBaseOf)) return first
  for (const { from } of all.flatMap((row) => changeOf(row) ?? [])) {
    if (!(await resolveCommit(repo, from)) || (await isAncestor(repo, first, from))) continue
    first = (await mergeBase(repo, first, from)) ?? first
  }
  return first
}

/** By commit. One that was amended or rebased is known by its trailer. */
async function ownersOf(
  run: RunRow,
  all: readonly TaskRow[],
  from: string,
): Promise<Map<string, TaskRow>> {
  const byId = new Map(all.map((row) => [row.id, row]))
  const owners = new Map<string, TaskRow>()
  for (const { commit, value } of await findTrailers(
    run.repo,
    { from, to: run.head },
    TASK_TRAILER,
  )) {
    const row = byId.get(value)
    if (row) owners.set(commit, row)
  }
  for (const row of all)
    for (const commit of [...row.undoneCommits, changeOf(row)?.commit])
      if (commit) owners.set(commit, row)
  return owners
}
