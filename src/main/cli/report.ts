import { InputError } from '../../shared/input-error.ts'
import type { RepositoryFiles } from '../../shared/plan/known-paths.ts'
import type { PlanView, VersionView } from '../../shared/views/review.ts'
import type { RunView } from '../../shared/views/run.ts'
import { forecastAtReview } from './forecast.ts'
import type { Session } from './session.ts'
import { showNextSteps } from './show/next-steps.ts'
import { showPlan } from './show/plan.ts'
import { runJson } from './run-json.ts'
import { showForecast } from './show/forecast.ts'
import { showQuota } from './show/quota.ts'
import { showNotice, showRun } from './show/run.ts'
import { showOutput } from './show/task.ts'
import type { Line } from './show/text.ts'

/** Answers with the run as it stands: at review its plan, and always what can be done next. */
export async function report(session: Session, run: RunView): Promise<void> {
  const { app, terminal } = session
  const body = run.status === 'review' ? await showReview(session, run) : showRun(run)
  const checkId =
    run.notices.findLast((notice) => notice.checkId !== null)?.checkId ??
    (run.delivery?.head === run.head && run.delivery.checkId)
  const output = checkId ? await app.call('check.output', { checkId }) : ''
  terminal.result(await runJson(app, run.id), [
    ...body,
    ...showOutput(output),
    ...showQuota(await app.call('providers.get', {}), Date.now()),
    ...showNextSteps(run),
  ])
}

/** Answers with one sentence, for a command that changes a run and does not follow it. */
export async function confirm(
  { app, terminal }: Session,
  runId: string,
  text: string,
): Promise<void> {
  terminal.result(await runJson(app, runId), text.split('\n'))
}

/** Null where no constraint needs them, or the repository is gone: a plan can be read without. */
export const filesFor = async (
  { app }: Session,
  { id }: RunView,
  { constraints }: PlanView,
): Promise<RepositoryFiles | null> =>
  constraints.length === 0 ? null : app.call('run.files', { runId: id }).catch(() => null)

export async function showReview(session: Session, run: RunView): Promise<Line[]> {
  const view = await session.app.call('run.plan', { runId: run.id })
  return [
    ...showPlan(view, versionOf(view), run, await filesFor(session, run, view)),
    ...showForecast(run, await forecastAtReview(session.app, run)),
    ...run.notices.flatMap((notice) => ['', ...showNotice(notice)]),
  ]
}

export function versionOf(view: PlanView, number = view.current): VersionView {
  const version = view.versions.find((candidate) => candidate.number === number)
  if (version !== undefined) return version
  if (view.versions.length === 0) throw new InputError('This run has no plan yet.')
  throw new InputError(`There is no version ${number}. The latest is ${view.versions.length}.`)
}
