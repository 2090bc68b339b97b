import { existsSync } from 'node:fs'
import { listInProse } from '../../shared/wording.ts'
import { commitTree } from '../git/commit-tree.ts'
import { setRef } from '../git/refs.ts'
import { recordEvent } from '../store/history.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { saveIgnoredWork } from '../workspace/ignored-work.ts'
import { workingTree } from '../workspace/working-tree.ts'
import { worktreeOf } from '../workspace/worktrees.ts'
import { pathsChanged, refOf, workOf } from '../workspace/work.ts'

/** A landed task's worktree goes to the next one, and a person may have edited it since the gate. */
export async function keepLateEdits(
  tools: Tools<'store' | 'home'>,
  run: RunRow,
  task: TaskRow,
): Promise<void> {
  const worktree = worktreeOf(tools, run.id, task.id)
  if (!worktree || !existsSync(worktree.path)) return
  const work = workOf(task)
  const atWork = { run, task, worktree }
  const [tree] = await Promise.all([
    workingTree(atWork),
    saveIgnoredWork(tools.store, atWork, work),
  ])
  if (tree === work.tree) return

  const ref = `${refOf(task)}-late`
  const message = `Changed after the gate: ${task.task.title}`
  await setRef(run.repo, ref, await commitTree(run.repo, { tree, parents: [work.commit], message }))
  const edits = await pathsChanged(run, { from: work.tree, to: tree })
  recordEvent(
    tools.store,
    task,
    `Changes to ${listInProse(edits)} came after the gate, too late to land. They are kept at ${ref}.`,
  )
}
