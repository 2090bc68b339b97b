import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import type { App } from '../app/app.ts'
import { forecastAtReview } from './forecast.ts'
import { quotaJson } from './show/quota.ts'
import { detailOf } from './show/run.ts'

type TaskJson = Pick<TaskView, 'id' | 'status' | 'title' | 'why' | 'hold' | 'undone'> & {
  evidence: object
}

/** What `--json` prints for a run. Scripts rely on it: add to it, and change nothing. */
export async function runJson(app: App, runId: string): Promise<object> {
  const run = await app.call('run.get', { runId })
  const { id, status, branch, score, title, repo, delivery, outcome, pullRequest } = run
  const tasks = [
    ...run.tasks.map(
      ({ id, status, title, why, hold, evidence: { tests, criteria }, ...task }) => ({
        id,
        status,
        title,
        why,
        hold,
        undone: task.undone,
        tokens: task.tokens,
        tokensByRole: task.tokensByRole,
        evidence: { tests, criteria: criteria.map(({ text, verdict }) => ({ text, verdict })) },
      }),
    ),
    ...(await tasksUnderReview(app, run)),
  ]
  const notices = run.notices.map((notice) => ({
    title: notice.title,
    detail: detailOf(notice),
    until: notice.until,
  }))
  const atReview = await forecastAtReview(app, run)
  return {
    id,
    status,
    branch,
    score,
    tasks,
    title,
    repo,
    notices,
    delivery,
    outlook: run.outlook,
    report: outcome,
    pullRequest,
    fork: run.fork && { of: run.fork.of.id, wave: run.fork.wave + 1 },
    tokens: run.tokens,
    tokensByRole: run.tokensByRole,
    maxTokens: run.settings.maxTokens,
    forecast: atReview && { ...atReview.forecast, split: atReview.split },
    spending: run.spending,
    quota: quotaJson(await app.call('providers.get', {})),
    checking: run.checking.map(({ command, stage, worker = null }) => ({ command, stage, worker })),
    queued: run.queued && { after: run.queued.after?.id ?? null, at: run.queued.at },
  }
}

/** They are not the run's until the plan is approved, but a script wants to see what it approves. */
async function tasksUnderReview(app: App, run: RunView): Promise<TaskJson[]> {
  if (run.status !== 'review') return []
  const { versions, current } = await app.call('run.plan', { runId: run.id })
  return (versions.find(({ number }) => number === current)?.plan.tasks ?? [])
    .filter(({ id }) => !run.tasks.some((task) => task.id === id))
    .map(({ id, title }) => ({
      id,
      status: 'queued',
      title,
      why: 'Waits for the review.',
      hold: null,
      undone: false,
      tokens: 0,
      tokensByRole: { plan: 0, implement: 0, review: 0 },
      evidence: { tests: 'none', criteria: [] },
    }))
}
