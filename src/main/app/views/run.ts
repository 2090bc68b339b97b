import { hasEnded, type RunSummary, type RunView } from '../../../shared/views/run.ts'
import { tokensByRole } from '../../capacity/tokens.ts'
import { pullRequestView } from '../../delivery/pull-request/findings.ts'
import { deliveryOf, outlookOf } from '../../delivery/target/current.ts'
import { conductorState } from '../../planning/conductor-state.ts'
import { spendingOf } from '../../runs/forecast.ts'
import { readRunRows } from '../../runs/run-rows.ts'
import type { Viewer } from '../backend.ts'
import { offersOf } from '../run-rules.ts'
import { machineView } from './machine.ts'
import { notice, noticesOf } from './notices.ts'
import { reportNotices } from './report-notice.ts'
import { assess, inBrief } from './report.ts'
import { openReview } from './status.ts'
import { conductorOf, requireSummary } from './summary.ts'
import { taskViews } from './tasks.ts'

export function runView(tools: Viewer, runId: string, diskFault: string | null): RunView {
  const { store, engine } = tools
  const stored = requireSummary(store, runId)
  const summary = withDiskFault(stored, diskFault)
  const rows = readRunRows(store, runId)
  const { run, slots } = rows
  const conductor = conductorOf(tools, runId)
  const state = conductorState(tools, runId)
  const calls = store.calls.of(runId)
  const checks = store.checks.of(runId)
  const tasks = taskViews(tools, rows, calls, checks)
  const ends = tasks.flatMap(({ forecast }) => forecast?.end ?? [])
  const offers = offersOf({
    ...rows,
    conductor,
    status: stored.status,
    settled: stored.settled,
  })
  const noChecks = run.commands.checks.length === 0 && run.baseline === 'passed'
  const report =
    hasEnded(stored.status) && run.head !== run.base.commit ? assess(tools, rows) : null

  return {
    ...summary,
    branch: run.branch,
    base: run.base,
    head: run.head,
    score:
      state.versions[(state.approved ?? state.current) - 1]?.score.parallelizationScore ?? null,
    settings: run.settings,
    commands: run.commands,
    first: run.first,
    fork: run.fork && {
      of: run.fork.of,
      wave: run.fork.wave,
      hasOriginal: store.runs.get(run.fork.of.id) !== undefined,
    },
    machine: machineView(
      engine,
      conductor,
      summary.status !== 'running' && summary.status !== 'planning',
    ),
    notices:
      diskFault && summary !== stored
        ? [notice('disk', { tone: 'broken', title: 'The run is paused.', detail: diskFault })]
        : [
            ...noticesOf(rows, conductor, summary.status, offers),
            ...(report ? reportNotices(run, summary.status, report) : []),
          ],
    offers,
    reviewId: run.cancelled || run.keepPlan ? null : openReview(conductor),
    planKey: `${state.versions.length}.${state.current}.${state.approved}.${openReview(conductor)}.${rows.tasks.at(-1)?.id}`,
    calls: calls.filter(({ kind }) => kind === 'plan' || kind === 'report'),
    preflight: run.preflight,
    baseline: {
      state: noChecks ? 'no-checks' : run.baseline,
      checks: checks.filter(
        ({ stage, tasks, startedAt }) =>
          stage === 'base' ||
          (stage === 'setup' &&
            tasks.length === 0 &&
            startedAt < (calls.find(({ kind }) => kind === 'work')?.startedAt ?? Infinity)),
      ),
    },
    tasks,
    checking: checks.filter(({ result }) => result === 'running'),
    agentsBusy: slots.filter(({ agent, granted }) => agent !== null && granted).length,
    tokens: calls.reduce((sum, { tokens }) => sum + tokens, 0),
    tokensByRole: tokensByRole(calls),
    approvedAt: run.approvedAt,
    predictedMs: run.predictedMs,
    spending: spendingOf(run, calls, rows.now),
    expectedEnd: ends.length > 0 ? Math.max(...ends) : null,
    delivery: deliveryOf(run),
    outlook: hasEnded(stored.status) ? outlookOf(run) : null,
    pullRequest: rows.pullRequest ? pullRequestView(rows.pullRequest, rows.tasks) : null,
    report: run.report,
    outcome: report && inBrief(report),
  }
}

/** A full disk cannot be recorded, so it is laid over every run that has work to do. */
export const withDiskFault = (summary: RunSummary, diskFault: string | null): RunSummary =>
  diskFault && !summary.settled
    ? { ...summary, status: 'paused', headline: 'Progress cannot be saved', settled: true }
    : summary
