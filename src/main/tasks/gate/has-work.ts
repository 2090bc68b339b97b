import { code } from '../../../shared/markdown.ts'
import { listInProse } from '../../../shared/wording.ts'
import { describeFailure, execute, type Judgement, tryTwice } from '../../checks/execute.ts'
import { ok, repair, stop, wait } from '../../engine/outcome.ts'
import { pathsWithMarkers } from '../../git/merge.ts'
import { readFileAt } from '../../git/read-files.ts'
import { regenerateLockfile } from '../../project/lockfiles.ts'
import { mergeOf } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { workOf } from '../../workspace/work.ts'
import { inWords, leftUnwritten } from '../agent/refusals.ts'
import { recordProgress, tellTask } from '../rows.ts'
import { saveWork } from '../save-work.ts'
import { holdTask, type TaskVisit } from '../visit.ts'
import { wasAccepted } from './consent.ts'
import { type GateCheck, gateCheck, type GateOutcome, type GateVisit } from './gate-check.ts'
import { judgeHazards, warnOfLargeFiles } from './judge-hazards.ts'

/** Done is evidence: the agent's word counts for nothing until there is a diff. */
export const hasWork = (tools: Tools<'store' | 'home' | 'env'>): GateCheck =>
  gateCheck(
    tools,
    { name: 'diff', passed: 'The change was saved.', takesSnapshot: true },
    (visit) => judgeWork(tools, visit),
  )

async function judgeWork(
  tools: Tools<'store' | 'home' | 'env'>,
  visit: GateVisit,
): Promise<GateOutcome> {
  const { store } = tools
  tellTask(store, visit.task.id, { type: 'gateBegan' })
  // This comes before any repair, whose answer would take the place of what the agent said was left.
  const { unfinished } = visit.task
  const warning = unfinished ? null : await warnOfLargeFiles(tools, visit)
  if (warning) return warning
  let task = await saveWork(tools, visit)
  if (unfinished && !wasAccepted(task, 'unfinished', unfinished)) {
    const text = 'Its agent says that it has not finished.'
    return holdTask(tools, task, { kind: 'unfinished', text, items: [unfinished] })
  }

  if (task.conflicted.length + task.staleLockfiles.length > 0) {
    const marked = await pathsWithMarkers(visit.run.repo, task.work.tree, task.conflicted)
    if (marked.length > 0) {
      recordProgress(store, task.id, { conflicted: marked })
      return repair({
        kind: 'markers',
        summary: `Conflict markers are left in ${listInProse(marked)}.`,
      })
    }
    const regenerated = await regenerateLockfiles(tools, {
      ...visit,
      task: recordProgress(store, task.id, { conflicted: [] }),
    })
    if (regenerated.kind === 'halted') return wait('person')
    if (regenerated.kind === 'failed') {
      const { failure: command } = regenerated
      return repair({
        kind: 'check',
        summary: `${describeFailure(command)} while regenerating a lockfile.`,
        command,
      })
    }
    task = await saveWork(tools, {
      ...visit,
      task: recordProgress(store, task.id, { staleLockfiles: [] }),
    })
  }

  const unwritten = leftUnwritten(task)
  if (unwritten.length > 0 && task.files.length > 0) {
    const text = `After a refusal, its agent has not written ${listInProse(unwritten.map(code))}.`
    const item = `${text} Take the task over to write that yourself, or accept the change without it.`
    if (!wasAccepted(task, 'unfinished', item))
      return holdTask(tools, task, { kind: 'unfinished', text, items: [item] })
  }
  const objection = await judgeHazards(tools, { ...visit, task })
  if (objection) return objection
  if (task.files.length > 0 || mergeOf(task)) return ok()
  if (task.consents.some(({ kind }) => kind === 'empty')) return stop('Accepted with no change.')
  // With no file changed, what a person accepted was to do without the work that git still holds.
  if (wasAccepted(task, 'hazard')) return stop('Accepted without the work that was left in git.')
  const refused = [...task.denials, ...task.refusals.map(inWords)]
  return holdTask(
    tools,
    task,
    refused.length > 0
      ? {
          kind: 'denied',
          text: `The agent was refused ${task.denials.length > 0 ? 'a command' : 'a tool'}, and changed nothing.`,
          items: refused,
        }
      : { kind: 'empty', text: 'The agent finished without changing a file.', items: [] },
  )
}

async function regenerateLockfiles(
  tools: Tools<'store' | 'home' | 'env'>,
  visit: TaskVisit,
): Promise<Judgement> {
  const { run, task } = visit
  for (const path of task.staleLockfiles) {
    const recipe = regenerateLockfile(
      path,
      (await readFileAt(run.repo, workOf(task).tree, path)) ?? '',
    )
    const judgement =
      recipe &&
      (await tryTwice(tools.store, () =>
        execute(tools, { ...visit, stage: 'setup' }, recipe.command, { folder: recipe.folder }),
      ))
    if (judgement && judgement.kind !== 'passed') return judgement
  }
  return { kind: 'passed' }
}
