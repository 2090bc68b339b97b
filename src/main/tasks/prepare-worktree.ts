import { existsSync } from 'node:fs'
import { defineNode, type Node } from '../engine/node.ts'
import { ok, wait } from '../engine/outcome.ts'
import { treeOf } from '../git/revisions.ts'
import { recordProgress } from './rows.ts'
import { isHandedBack, mergeOf } from './state.ts'
import { blameEnvironment } from '../checks/blame.ts'
import { setUp } from '../checks/set-up.ts'
import { stopCalls } from '../runs/clean-up.ts'
import type { Fleet } from '../store/tools.ts'
import { requestSlot } from '../capacity/slots.ts'
import { agentOf } from './graph.ts'
import { resetWorktree } from '../workspace/worktrees.ts'
import { catchUp } from './catch-up.ts'
import { noteLitter } from '../workspace/litter.ts'
import { type Traits, withTraits } from './traits.ts'
import { mustWaitForPerson, requiresRow, visitTask } from './visit.ts'

const TRAITS: Traits = {
  holdsSlot: true,
  passed: 'Its worktree is ready.',
  shown: () => ({ status: 'running', label: 'preparing' }),
}

export const prepareWorktree = (fleet: Fleet): Node<{ row: string }> =>
  withTraits(
    TRAITS,
    defineNode({
      name: 'prepare',
      requires: requiresRow,
      async run({ row }, { signal, step }) {
        const { store } = fleet
        const task = store.tasks.require(row)
        const run = store.runs.require(task.runId)
        if (mustWaitForPerson(run, task)) return wait('person')
        // No worktree is made for a task that could not start in it. A person's work needs no agent.
        if (!isHandedBack(task) && !requestSlot(store, run.id, row, agentOf(run, task)).granted)
          return wait('agent')
        // The attempt before may have been ended while no process followed its agent.
        await stopCalls(fleet, run.id, row)

        const visit = visitTask(fleet, row, signal)
        const { base, work } = task
        const merged = mergeOf(task)
        if (base === null && merged) await catchUp(fleet, visit, async () => merged, step)
        else if (base === null) {
          await resetWorktree(fleet, run, row, run.head)
          recordProgress(store, row, { base: run.head })
        } else if (
          store.worktrees.require(visit.worktree.id).at === null ||
          !existsSync(visit.worktree.path)
        ) {
          await resetWorktree(fleet, run, row, work?.commit ?? base)
        }

        // Set-up on a task's own changes is for its gate to judge.
        const prepared = store.tasks.require(row)
        if (prepared.work || !prepared.base || run.commands.setup.length === 0) return ok()
        const tree = await treeOf(run.repo, prepared.base)
        const judgement = await setUp(fleet, visit, tree)
        if (judgement.kind === 'failed') blameEnvironment(store, run, judgement.failure)
        if (judgement.kind !== 'passed') return wait('person')
        if (store.worktrees.require(visit.worktree.id).setUpFor === null && task.attempt === 1) {
          await noteLitter(fleet, visit, tree)
        }
        return ok()
      },
    }),
  )
