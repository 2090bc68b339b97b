import { protectedGlobs } from '../../../shared/plan/constraints.ts'
import { protectedPaths } from '../../../shared/plan/protection.ts'
import { listInProse } from '../../../shared/plan/wording.ts'
import { ok, repair } from '../../engine/outcome.ts'
import { conductorState } from '../conductor-state.ts'
import type { Fleet } from '../fleet.ts'
import { findWeakening } from '../repository/weakening.ts'
import { type GateCheck, gateCheck, holdTask } from './visit.ts'
import { baseOf, workOf } from './work.ts'

export const staysInScope = (fleet: Fleet): GateCheck =>
  gateCheck(fleet, 'scope', async ({ run, task }) => {
    // What the base branch brings is the conductor's own work.
    if (task.mergeOf) return ok()

    const { constraints } = conductorState(fleet, run.id)
    const globs = [...run.commands.protect, ...protectedGlobs(constraints, task.task.id)]
    const forbidden = protectedPaths(task.files, globs).map(({ path }) => path)
    if (forbidden.length > 0) {
      return repair({
        kind: 'protected',
        summary: `Protected files were changed: ${listInProse(forbidden, 20)}.`,
      })
    }

    const range = { from: baseOf(task), to: workOf(task).tree }
    const weakened = await findWeakening(run.repo, range, [
      ...run.commands.checks,
      ...run.commands.quickChecks,
    ])
    const items = weakened.map(({ text }) => text).filter((text) => !task.accepted.includes(text))
    if (items.length === 0) return ok()
    return holdTask(fleet, task, {
      kind: 'weakened',
      text: 'The change makes its own checks easier to pass.',
      items,
    })
  })
