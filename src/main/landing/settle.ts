import { protectedGlobs } from '../../shared/plan/constraints.ts'
import { protectedPaths } from '../../shared/plan/protection.ts'
import { listInProse } from '../../shared/wording.ts'
import { checkCommit } from '../checks/run-checks.ts'
import { replacePaths } from '../git/replace-paths.ts'
import { conductorState } from '../planning/conductor-state.ts'
import type { Asker, CheckResult } from '../store/check-runner.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { pathsChanged } from '../workspace/work.ts'
import { commitTask, type Stacked } from './stack.ts'

/**
 * Checks the top of a stack. Where the checks rewrite tracked files, as a fixer does, it is the
 * rewritten tree that was tested, so the commit is made again with it and checked as it will land.
 * A file that is rewritten every time, such as a stamp, stays as it was, and so does a protected one.
 */
export async function settle(
  tools: Tools<'store' | 'engine' | 'checks'>,
  asker: Asker,
  top: Stacked,
): Promise<Exclude<CheckResult, { kind: 'passed' }> | { kind: 'passed'; top: Stacked }> {
  const { run } = asker
  // The queue tries a failure again itself, once it knows whose it is.
  const first = await checkCommit(tools, asker, { ...top, once: true })
  if (first.kind !== 'passed') return first
  if (!first.rewritten) return { kind: 'passed', top }

  const source = first.rewritten
  const withFixes = async (paths: string[]): Promise<Stacked> =>
    paths.length === 0
      ? top
      : commitTask(
          run,
          top.task,
          top.from,
          await replacePaths(run.repo, top.tree, { source, paths }),
        )
  const touched = await pathsChanged(run, { from: top.tree, to: source })
  const { constraints } = conductorState(tools, run.id)
  const globs = [...run.commands.protect, ...protectedGlobs(constraints, top.task.task.id)]
  const forbidden = protectedPaths(touched, globs).map(({ path }) => path)
  let fixes = touched.filter((path) => !forbidden.includes(path))

  for (;;) {
    const fixed = await withFixes(fixes)
    const result = await checkCommit(tools, asker, { ...fixed, once: true })
    if (result.kind !== 'passed') return result
    const again = result.rewritten
      ? await pathsChanged(run, { from: fixed.tree, to: result.rewritten })
      : []
    if (fixes.some((path) => again.includes(path))) {
      fixes = fixes.filter((path) => !again.includes(path))
      continue
    }
    if (fixes.length > 0)
      recordEvent(
        tools.store,
        top.task,
        `The checks rewrote ${listInProse(fixes)}, and passed on the result, which is what lands.`,
      )
    return { kind: 'passed', top: fixed }
  }
}
