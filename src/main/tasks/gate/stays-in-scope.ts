import { protectedGlobs } from '../../../shared/plan/constraints.ts'
import { protectedPaths } from '../../../shared/plan/protection.ts'
import { listInProse } from '../../../shared/wording.ts'
import { ok, repair } from '../../engine/outcome.ts'
import { conductorState } from '../../planning/conductor-state.ts'
import { findWeakening } from '../../project/weakening/weakening.ts'
import type { Tools } from '../../store/tools.ts'
import { agentsChange } from '../agents-change.ts'
import { holdTask } from '../visit.ts'
import { notConsentedTo } from './consent.ts'
import { type GateCheck, gateCheck } from './gate-check.ts'

export const staysInScope = (tools: Tools<'store' | 'engine' | 'home'>): GateCheck =>
  gateCheck(
    tools,
    { name: 'scope', passed: 'The change is within bounds.' },
    async ({ run, task }) => {
      const { range, files } = await agentsChange(run, task)
      const { constraints } = conductorState(tools, run.id)
      const globs = [...run.commands.protect, ...protectedGlobs(constraints, task.task.id)]
      const forbidden = protectedPaths(files, globs).map(({ path }) => path)
      if (forbidden.length > 0) {
        return repair({
          kind: 'protected',
          summary: `Protected files were changed: ${listInProse(forbidden, 20)}.`,
        })
      }

      // With verification on, the next steps judge this by behaviour.
      if (run.settings.verify !== 'off') return ok()
      const weakened = await findWeakening(run.repo, range, [
        ...run.commands.checks,
        ...run.commands.quickChecks,
      ])
      const items = (await notConsentedTo(run, task, 'weakened', weakened)).map(({ text }) => text)
      if (items.length === 0) return ok()
      return holdTask(tools, task, {
        kind: 'weakened',
        text: 'The change makes its own checks easier to pass.',
        items,
      })
    },
  )
