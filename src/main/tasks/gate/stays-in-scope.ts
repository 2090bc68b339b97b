import { protectedGlobs } from '../../../shared/plan/constraints.ts'
import { protectedPaths } from '../../../shared/plan/protection.ts'
import { listInProse } from '../../../shared/wording.ts'
import { ok, repair } from '../../engine/outcome.ts'
import type { Range } from '../../git/history.ts'
import { mergeCommits } from '../../git/merge.ts'
import { conductorState } from '../../planning/conductor-state.ts'
import { findWeakening } from '../../project/weakening/weakening.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { mergeOf, type TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { baseOf, pathsChanged, workOf } from '../../workspace/work.ts'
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

/** In an update, what the base branch brings is the conductor's own, and a conflict must be resolved wherever it is. */
async function agentsChange(
  run: RunRow,
  task: TaskRow,
): Promise<{ range: Range; files: string[] }> {
  const to = workOf(task).tree
  const merged = mergeOf(task)
  if (!merged) return { range: { from: baseOf(task), to }, files: task.files }
  const merge = await mergeCommits(run.repo, baseOf(task), merged)
  const range = { from: merge.tree, to }
  const conflicted = merge.kind === 'conflict' ? merge.paths : []
  const changed = await pathsChanged(run, range)
  return { range, files: changed.filter((path) => !conflicted.includes(path)) }
}
