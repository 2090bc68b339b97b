import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fallsUnder } from '../../../shared/plan/paths.ts'
import { changeIsToBlame } from '../../checks/blame.ts'
import { hasPassed, recordPass } from '../../checks/cache.ts'
import { describeFailure } from '../../checks/execute.ts'
import { runChecks } from '../../checks/run-checks.ts'
import { needsHuman, ok, repair, wait } from '../../engine/outcome.ts'
import { adoptCommit } from '../../git/adopt-commit.ts'
import { listTree } from '../../git/list-tree.ts'
import type { CommandFailure } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { type AtWork, workOf } from '../../workspace/work.ts'
import { recordProgress } from '../rows.ts'
import { noteLitter } from '../save-work.ts'
import type { Traits } from '../traits.ts'
import { type GateCheck, gateCheck, type GateOutcome } from './gate-check.ts'

const shown: Traits['shown'] = ({ isChecking }) =>
  isChecking ? {} : { why: 'Waits for its turn to run the checks.' }

export const passesChecks = (tools: Tools<'store' | 'home' | 'env'>): GateCheck =>
  gateCheck(tools, { name: 'checks', passed: 'It passed its checks.', shown }, async (visit) => {
    const { run, task, worktree } = visit
    const { commit, tree } = workOf(task)
    const { checks, quickChecks } = run.commands
    const commands = quickChecks.length > 0 ? quickChecks : checks
    if (commands.length === 0 || hasPassed(tools.store, run, tree, commands)) return ok()

    // Checks that ask git, as with `git ls-files` or `git diff --exit-code`, must see what will land.
    await adoptCommit(run.repo, worktree.path, commit)
    const judgement = await runChecks(tools, visit, tree, commands)
    const isUntouched = await noteLitter(tools, visit, tree)
    if (judgement.kind === 'passed') {
      // Otherwise it was another tree that passed, and the merge queue checks this one afresh.
      if (isUntouched && !(await hasIgnoredWork(visit, tree)))
        recordPass(tools.store, run, tree, commands)
      return ok()
    }
    if (judgement.kind === 'halted') return wait('person')
    const { failure } = judgement
    if (!(await changeIsToBlame(tools, run.id, { failure, commands }, visit))) return wait('person')
    return sendToRepair(tools, task, failure)
  })

/** Whether a file that the task was to write is in its worktree, but ignored, and so not in `tree`. */
async function hasIgnoredWork({ run, task, worktree }: AtWork, tree: string): Promise<boolean> {
  const holds = (paths: string[], entry: string): boolean =>
    paths.some((path) => fallsUnder(path, [entry]))
  const unchanged = task.task.writes.filter(
    (entry) => existsSync(join(worktree.path, entry)) && !holds(task.files, entry),
  )
  if (unchanged.length === 0) return false
  const tracked = (await listTree(run.repo, tree, unchanged)).map(({ path }) => path)
  return !unchanged.every((entry) => holds(tracked, entry))
}

/** A repair that changed nothing would fail the same way for the rest of the budget. */
function sendToRepair(
  { store }: Tools<'store'>,
  task: TaskRow,
  command: CommandFailure,
): GateOutcome {
  const summary = `${describeFailure(command)}.`
  const { tree } = workOf(task)
  const lastCall = store.calls.of(task.runId).findLast(({ owner }) => owner === task.id)?.id ?? ''
  if (task.lastFailed?.tree === tree && task.lastFailed.call !== lastCall) {
    return needsHuman(`${describeFailure(command)} again, on files that had not changed.`)
  }
  recordProgress(store, task.id, { lastFailed: { tree, call: lastCall } })
  return repair({ kind: 'check', summary, command })
}
