import { code } from '../../shared/markdown.ts'
import { protectedPaths } from '../../shared/plan/protection.ts'
import { listInProse } from '../../shared/wording.ts'
import { describeFailure } from '../checks/execute.ts'
import { checkCommit, pathsRewritten } from '../checks/run-checks.ts'
import { commitTree } from '../git/commit-tree.ts'
import type { Range } from '../git/history.ts'
import { treeOf } from '../git/revisions.ts'
import { conductorState } from '../planning/conductor-state.ts'
import { hintWord } from '../process/shell-word.ts'
import type { Control } from '../process/control.ts'
import type { Asker } from '../store/check-runner.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import type { Trouble } from '../store/trouble.ts'
import { pathsChanged } from '../workspace/work.ts'
import { holdsJustItsWork, type Landing, landingsIn } from './stack.ts'

type Verdict =
  | { kind: 'passed'; landings: Landing[]; isOwn: boolean }
  | { kind: 'halted' }
  | { kind: 'refused'; trouble: Trouble }

export const short = (commit: string): string => commit.slice(0, 7)

/** Judges a move of the run's branch that Downbeat has no record of making. */
export async function judgeTip(
  tools: Tools<'store' | 'engine' | 'checks'>,
  run: RunRow,
  { from, to }: Range,
  control: Control,
): Promise<Verdict> {
  const refuse = (reason: string, checkId: string | null): Verdict => {
    const undo = code(`git branch --force ${hintWord(run.branch)} ${short(from)}`)
    const title = `${run.branch} was moved to ${short(to)}, which Downbeat did not land.`
    const detail = `${reason} Nothing is built on it or delivered. Mend it with another commit, or take it off the branch with ${undo}, and try again.`
    return { kind: 'refused', trouble: { title, detail, checkId } }
  }

  // 0.1.0 recorded no move before making it, so after its crash the trailers are all there is.
  const landings: Landing[] = []
  let inScope = from
  for (const landing of await landingsIn(tools.store, run, { from, to })) {
    if (!(await holdsJustItsWork(run, landing))) continue
    landings.push(landing)
    // A task in the merge queue has been held to its own bounds already.
    if (landing.from === inScope && landing.task.state.is === 'landing') inScope = landing.commit
  }

  // Any task's agent may have made the commit, so every task's constraints bind it.
  const { constraints } = conductorState(tools, run.id)
  const globs = [...run.commands.protect, ...constraints.flatMap(({ protect }) => protect)]
  const changed = await pathsChanged(run, { from: inScope, to })
  const forbidden = protectedPaths(changed, globs).map(({ path }) => path)
  if (forbidden.length > 0) {
    const verb = forbidden.length > 1 ? 'are' : 'is'
    return refuse(`It changes ${listInProse(forbidden, 20)}, which ${verb} protected.`, null)
  }

  const asker = { ...control, run, stage: 'head' as const, tasks: [] }
  const tree = await treeOf(run.repo, to)
  const result = await checkCommit(tools, asker, { commit: to, tree })
  if (result.kind === 'halted') return result
  if (result.kind === 'failed')
    return refuse(`${describeFailure(result.failure)} on it.`, result.failure.checkId)
  const fixes = result.rewritten ? await fixesIn(tools, asker, to, result.rewritten) : []
  if (fixes === 'halted') return { kind: 'halted' }
  // As in a landing, a protected file stays as it is, whatever the checks make of it.
  const unfixed = fixes.filter((path) => protectedPaths([path], globs).length === 0)
  if (unfixed.length > 0)
    return refuse(
      `The checks rewrite ${listInProse(unfixed, 20)}, so it is not what they passed.`,
      null,
    )
  return { kind: 'passed', landings, isOwn: inScope === to }
}

/** The files that the checks rewrote, other than those that they rewrite every time, such as a stamp. */
async function fixesIn(
  tools: Tools<'store' | 'checks'>,
  asker: Asker,
  commit: string,
  tree: string,
): Promise<string[] | 'halted'> {
  const { run } = asker
  const fixed = await commitTree(run.repo, {
    tree,
    parents: [commit],
    message: 'As the checks left it',
  })
  const stamps = await pathsRewritten(tools, asker, { commit: fixed, tree })
  if (stamps === 'halted') return 'halted'
  const touched = await pathsChanged(run, { from: commit, to: tree })
  return touched.filter((path) => !stamps.includes(path))
}
