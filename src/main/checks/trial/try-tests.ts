import type { Doubt } from '../../../shared/views/evidence.ts'
import type { Range } from '../../git/history.ts'
import { treeOf } from '../../git/revisions.ts'
import { sortChange } from '../../project/judges/judges.ts'
import { findWeakening } from '../../project/weakening/weakening.ts'
import type { Asker } from '../../store/check-runner.ts'
import type { Trial } from '../../store/rows/evidence.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { baseOf } from '../../workspace/work.ts'
import { askBaseJudges } from './base-judges.ts'
import { type Lab, openLab } from './lab.ts'
import { prove } from './proof.ts'
import { undeclaredJudges } from './undeclared.ts'

/** What running tests shows of an agent's own change, with no model. */
export async function tryTests(
  tools: Tools<'store' | 'checks'>,
  asker: Asker,
  { task, range: given }: { task: TaskRow; range: Range },
): Promise<Trial | 'halted'> {
  const { repo, commands } = asker.run
  const [from, to] = await Promise.all([treeOf(repo, given.from), treeOf(repo, given.to)])
  const range = { from, to }
  const edits = await sortChange(repo, range, commands)
  const lab = openLab(tools, asker, { base: baseOf(task), range, edits })
  const proof = await prove(lab)
  const doubts = await findDoubts(lab, task.task.writes)
  return lab.wasHalted() ? 'halted' : { tree: to, ...proof, doubts }
}

/** One for each path: what was seen to fail, before what was only read. */
async function findDoubts(lab: Lab, writes: readonly string[]): Promise<Doubt[]> {
  const { run, range, edits } = lab
  const { checks, quickChecks } = run.commands
  const weakened = await findWeakening(run.repo, range, [...checks, ...quickChecks])
  // A file that was moved is not the task's own.
  const isNew = ({ path }: Doubt): boolean =>
    edits.some((edit) => edit.path === path && edit.status === 'added') &&
    !edits.some(({ movedTo }) => movedTo === path)
  const focused = weakened.filter((found) => found.kind === 'focused-test' && isNew(found))
  const doubts = [
    ...(await askBaseJudges(
      lab,
      focused.map(({ path }) => path),
    )),
    ...weakened.filter((found) => !isNew(found)),
    ...undeclaredJudges(edits, writes),
  ]
  return doubts
    .filter(({ path }, at) => doubts.findIndex((first) => first.path === path) === at)
    .map(({ path, text }) => ({ path, text }))
}
