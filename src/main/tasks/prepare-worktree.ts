import { existsSync } from 'node:fs'
import { requestSlot } from '../capacity/slots.ts'
import { blameEnvironment } from '../checks/blame.ts'
import { tryTwice } from '../checks/execute.ts'
import { setUpAfterReset } from '../checks/set-up.ts'
import { defineNode, type Node } from '../engine/node.ts'
import { ok, wait } from '../engine/outcome.ts'
import { snapshotTree } from '../git/snapshot.ts'
import { isUndo, mergeOf } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { stopCalls } from '../turns/stop-calls.ts'
import { keepLitter } from '../workspace/litter.ts'
import { resetWorktree } from '../workspace/worktrees.ts'
import { catchUp } from './catch-up.ts'
import { recordProgress } from './rows.ts'
import { agentOf, isHandedBack } from './state.ts'
import { type Traits, withTraits } from './traits.ts'
import { revertOn } from './undo/revert.ts'
import { mustWaitForPerson, requiresRow, visitTask } from './visit.ts'

const TRAITS: Traits = {
  holdsSlot: true,
  passed: 'Its worktree is ready.',
  shown: () => ({ status: 'running', label: 'preparing' }),
}

export const prepareWorktree = (tools: Tools<'store' | 'home' | 'env'>): Node<{ row: string }> =>
  withTraits(
    TRAITS,
    defineNode({
      name: 'prepare',
      requires: requiresRow,
      async run({ row }, { signal, step }) {
        const { store } = tools
        const task = store.tasks.require(row)
        const run = store.runs.require(task.runId)
        if (mustWaitForPerson(run, task)) return wait('person')
        // No worktree is made for a task that could not start in it. A person's work needs no agent.
        const needsAgent = !isHandedBack(task) && !isUndo(task)
        if (needsAgent && !requestSlot(store, run.id, row, agentOf(run, task)).granted)
          return wait('agent')
        // The attempt before may have been ended while no process followed its agent.
        await stopCalls(tools, run.id, row)

        const visit = visitTask(tools, row, signal)
        const { base, work } = task
        const merged = mergeOf(task)
        if (base === null && merged) {
          await catchUp(tools, visit, async () => merged, step)
          return ok()
        }
        if (base === null && isUndo(task)) {
          await catchUp(tools, visit, () => revertOn(visit.run, task, visit.run.head), step)
          return ok()
        }
        const isInPlace =
          store.worktrees.require(visit.worktree.id).at !== null && existsSync(visit.worktree.path)
        if (base !== null && isInPlace) return ok()

        const commit = work?.commit ?? base ?? run.head
        const result = await tryTwice(store, async () => {
          // It is not in place until it is set up, so that a pause or a crash leads back here.
          await resetWorktree(tools, run, row, commit, { awaitsSetUp: true })
          return setUpAfterReset(tools, visit, commit)
        })
        if (result.kind === 'halted') return wait('person')
        // Set-up on a task's own changes is for its gate to judge.
        if (base === null && result.kind === 'failed') {
          blameEnvironment(store, run, result.failure)
          return wait('person')
        }
        const left =
          result.kind === 'passed' ? result.left : await snapshotTree(run.repo, visit.worktree.path)
        const litter = await keepLitter(visit, commit, left)
        store.atomically(() => {
          store.worktrees.patch(visit.worktree.id, { at: commit })
          recordProgress(store, row, { base: base ?? commit, litter })
        })
        return ok()
      },
    }),
  )
