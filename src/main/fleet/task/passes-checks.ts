import { needsHuman, ok, repair, wait } from '../../engine/outcome.ts'
import type { CommandFailure } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { changeIsToBlame } from '../checks/blame.ts'
import { describeFailure } from '../checks/execute.ts'
import { isProved } from '../checks/proofs.ts'
import { runChecks } from '../checks/run-checks.ts'
import type { Fleet } from '../fleet.ts'
import { type GateCheck, gateCheck, type GateOutcome } from './visit.ts'
import { noteLitter, workOf } from './work.ts'

export const passesChecks = (fleet: Fleet): GateCheck =>
  gateCheck(fleet, 'checks', async (visit) => {
    const { run, task } = visit
    const { tree } = workOf(task)
    const { checks, quickChecks } = run.commands
    const commands = quickChecks.length > 0 ? quickChecks : checks
    if (commands.length === 0 || isProved(fleet.store, run, tree, commands)) return ok()

    const judgement = await runChecks(fleet, visit, tree, commands)
    await noteLitter(fleet, visit, tree)
    if (judgement.kind === 'passed') return ok()
    if (judgement.kind === 'halted') return wait('person')
    const { failure } = judgement
    if (!(await changeIsToBlame(fleet, run.id, { failure, commands }, visit))) return wait('person')
    return sendToRepair(fleet, task, failure)
  })

/** A repair that changed nothing would fail the same way for the rest of the budget. */
function sendToRepair({ store }: Fleet, task: TaskRow, command: CommandFailure): GateOutcome {
  const summary = `${describeFailure(command)}.`
  const { tree } = workOf(task)
  const lastCall = store.calls.of(task.runId).findLast(({ owner }) => owner === task.id)?.id ?? ''
  if (task.lastFailed?.tree === tree && task.lastFailed.call !== lastCall) {
    return needsHuman(`${summary} The last repair changed nothing.`)
  }
  store.tasks.patch(task.id, { lastFailed: { tree, call: lastCall } })
  return repair({ kind: 'check', summary, command })
}
