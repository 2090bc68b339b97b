import { changeIsToBlame } from '../../checks/blame.ts'
import { describeFailure } from '../../checks/execute.ts'
import { checkCommit } from '../../checks/run-checks.ts'
import { needsHuman, ok, repair, wait } from '../../engine/outcome.ts'
import type { CommandFailure } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { workOf } from '../../workspace/work.ts'
import { recordProgress } from '../rows.ts'
import type { Traits } from '../traits.ts'
import { type GateCheck, gateCheck, type GateOutcome } from './gate-check.ts'

const shown: Traits['shown'] = ({ isChecking }) =>
  isChecking ? {} : { why: 'Waits for its turn to run the checks.' }

/** On a clean checkout of the task's commit: its own worktree holds more than will land. */
export const passesChecks = (tools: Tools<'store' | 'home' | 'checks'>): GateCheck =>
  gateCheck(tools, { name: 'checks', passed: 'It passed its checks.', shown }, async (visit) => {
    const { run, task } = visit
    const { checks, quickChecks } = run.commands
    const commands = quickChecks.length > 0 ? quickChecks : checks
    const result = await checkCommit(tools, visit, workOf(task), commands)
    if (result.kind === 'passed') return ok()
    if (result.kind === 'halted') return wait('person')
    const { failure } = result
    if (!(await changeIsToBlame(tools, run.id, { failure, commands }, visit))) return wait('person')
    return sendToRepair(tools, task, failure)
  })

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
