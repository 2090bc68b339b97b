import type { Plan } from '../../../shared/plan/schema.ts'
import type { Evidence } from '../../../shared/views/evidence.ts'
import { WHOLE_SPEC, type TracedTask } from '../../../shared/views/report.ts'
import { approvedPlan, conductorState } from '../../planning/conductor-state.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { isByGit, isUndo } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { refusedIn } from '../../tasks/agent/refusals.ts'
import { evidenceOf, undeclaredIn } from '../../tasks/evidence.ts'
import { tasksOf } from '../../tasks/rows.ts'
import { hasLanded, isOpen, isUndone, whyOf } from '../../tasks/state.ts'

export interface TaskFacts extends Pick<TracedTask, 'id' | 'title' | 'state'> {
  covers: string[]
  why: string | null
  undone?: boolean
  /** It was added to meet what was found unmet. */
  isFollowUp: boolean
  /** What its reviewer's citations are lines of. */
  tree?: string
  files: string[]
  undeclared: string[]
  refused: string[]
  evidence: Evidence
}

/** All that a run is judged by. What follows from it is pure. */
export interface Facts extends Pick<RunRow, 'head' | 'report'> {
  verify: RunRow['settings']['verify']
  checks: string[]
  /** Never empty. */
  requirements: Plan['requirements']
  tasks: TaskFacts[]
  flaky: string[]
}

export function readFacts(tools: Tools<'store' | 'engine'>, run: RunRow): Facts {
  const { store } = tools
  const planned =
    run.approvedAt === null ? [] : approvedPlan(conductorState(tools, run.id)).requirements
  const inherited = (run.fork?.requirements ?? []).filter(
    ({ id }) => !planned.some((one) => one.id === id),
  )
  const listed = [...inherited, ...planned]
  // An update from the base, or an undo, is asked for nothing, so it counts only if it was reviewed all the same.
  const rows = tasksOf(store, run.id).filter(
    (row) => !isByGit(row) || (row.review && (!isUndo(row) || hasLanded(row))),
  )
  const flaky = store.checks.of(run.id).filter(({ result }) => result === 'flaky')
  return {
    head: run.noticedTip ?? run.head,
    report: run.report,
    verify: run.settings.verify,
    checks: run.commands.checks,
    requirements: listed.length > 0 ? listed : [WHOLE_SPEC],
    tasks: rows.map((row) => ({
      id: row.task.id,
      title: row.task.title,
      state: hasLanded(row) ? 'landed' : isOpen(row) && !run.cancelled ? 'open' : 'lost',
      covers: listed.length > 0 ? row.task.covers : [WHOLE_SPEC.id],
      why: whyOf(row),
      undone: isUndone(row),
      isFollowUp: row.origin.kind === 'requirement',
      tree: row.work?.tree,
      files: row.files,
      undeclared: undeclaredIn(row),
      refused: refusedIn(row),
      evidence: evidenceOf(row, run.settings),
    })),
    flaky: [...new Set(flaky.map(({ command }) => command))],
  }
}
