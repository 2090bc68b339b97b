import { changeIsToBlame } from '../../checks/blame.ts'
import { describeFailure } from '../../checks/execute.ts'
import { checkCommit } from '../../checks/run-checks.ts'
import { ok, wait } from '../../engine/outcome.ts'
import type { Store } from '../../store/store.ts'
import type { Tools } from '../../store/tools.ts'
import { workOf } from '../../workspace/work.ts'
import { isActive } from '../state.ts'
import type { Traits } from '../traits.ts'
import { gateCheck, type GateCheck, type GateVisit } from './gate-check.ts'
import { sendToRepair } from './send-to-repair.ts'

const shown: Traits['shown'] = ({ isChecking }) =>
  isChecking ? {} : { why: 'Waits for its turn to run the checks.' }

const STEP = {
  name: 'checks',
  passed: 'It passed its checks.',
  passedUnchecked: 'Its checks are left to the merge queue.',
  shown,
}

/** On a clean checkout of the task's commit: its own worktree holds more than will land. */
export const passesChecks = (tools: Tools<'store' | 'home' | 'checks'>): GateCheck =>
  gateCheck(tools, STEP, async (visit) => {
    const { run, task } = visit
    const { checks, quickChecks } = run.commands
    const commands =
      quickChecks.length > 0 || !isWorthItsOwnRun(tools.store, visit) ? quickChecks : checks

    const result = await checkCommit(tools, visit, workOf(task), commands)
    if (result.kind === 'passed') return ok()
    if (result.kind === 'halted') return wait('person')
    const { failure } = result
    if (!(await changeIsToBlame(tools, run.id, { failure, commands }, visit))) return wait('person')
    const summary = `${describeFailure(failure)}.`
    return sendToRepair(tools.store, task, { kind: 'check', summary, command: failure })
  })

/**
 * The full checks are left to the merge queue, where tasks share a run of them. A task that works alone
 * has them here, beside its review: nothing can overtake it, so the queue finds that they have passed.
 */
function isWorthItsOwnRun(store: Store, { run, task }: GateVisit): boolean {
  return (
    task.base === run.head &&
    !store.tasks.of(run.id).some((other) => other.id !== task.id && isActive(other))
  )
}
