import { describeOutlook } from '../../../shared/views/outlook.ts'
import type { PreflightFinding } from '../../../shared/views/repository.ts'
import { isMergedOnForge } from '../../../shared/views/run-status.ts'
import type { Notice, RunSummary, RunView } from '../../../shared/views/run.ts'
import { type CheckView, failedAsItShould, type TaskView } from '../../../shared/views/task.ts'
import { inDigits, rolesInWords } from '../../../shared/views/tokens.ts'
import { count, quoteTitle } from '../../../shared/wording.ts'
import { showSpending } from './forecast.ts'
import { showPullRequest } from './pull-request.ts'
import { showVerdict } from './report.ts'
import { showStatus } from './status.ts'
import { bullets, paragraph, section, styled, table, type Line, type Span } from './text.ts'
import { countdown, duration } from './time.ts'

export function showRun(run: RunView): Line[] {
  const tasks = run.tasks.map((task) => [
    styled('dim', `wave ${task.wave + 1}`),
    ...taskCells(task),
  ])
  const troubled = run.tasks.filter(({ hold, status }) => hold !== null || status === 'failed')
  const notices = run.notices.filter(({ taskId }) => !troubled.some(({ id }) => id === taskId))
  // A refusal is about the head that it was given for.
  const isStale = run.delivery?.state === 'refused' && run.delivery.head !== run.head
  const delivery = isStale || run.delivery?.url ? null : run.delivery
  const { checks } = run.commands
  return [
    [styled('bold', run.title)],
    ...table(
      [
        ['Run', run.id],
        ['Status', showStatus(run.status, `${run.status} · ${run.headline}`)],
        ...(run.outcome ? [['Verdict', showVerdict(run.outcome)]] : []),
        ...(run.fork
          ? [['Fork of', `${run.fork.of.id}, before its wave ${run.fork.wave + 1}`]]
          : []),
        ['Repository', run.repo],
        ['Branch', `${run.branch}, from ${describeBase(run)}`],
        ...checks.map((command) => ['Check', command]),
        ...(checks.length > 0 ? [] : [['Checks', styled('yellow', 'none, so nothing is tested')]]),
        ...showWorkers(run),
        ...(run.score === null ? [] : [['Parallelism', `${run.score} of 100`]]),
        ...(run.tokens === 0 ? [] : [['Tokens', showTokens(run)]]),
        ...(run.settings.maxTokens ? [['Ceiling', count(run.settings.maxTokens, 'token')]] : []),
      ],
      '  ',
    ),
    ...section('Tasks', table(tasks, '  ')),
    ...section(
      'Tokens by task',
      table(
        run.tasks.filter(({ tokens }) => tokens > 0).map((task) => [task.id, showTokens(task)]),
        '  ',
      ),
    ),
    ...showSpending(run),
    ...section('Checks at work', showChecks(run.checking)),
    ...troubled.flatMap(showTrouble),
    ...notices.flatMap((notice) => ['', ...showNotice(notice)]),
    ...section(delivery?.state === 'refused' ? 'Not delivered' : 'Delivery', [
      ...paragraph(delivery?.message ?? '', '  '),
      ...paragraph(whatIsLeft(run), '  '),
    ]),
    ...(run.pullRequest ? showPullRequest(run.pullRequest) : []),
  ]
}

function whatIsLeft(run: RunView): string {
  const { outlook, base } = run
  if (!outlook || outlook.state === 'merged') return ''
  // Merging it here as well would only make the branch part from the remote's.
  return outlook.state === 'open' && isMergedOnForge(run)
    ? `Its pull request is merged. Pull ${outlook.target} to have the work here.`
    : describeOutlook(outlook, base.branch)
}

export const showWorkers = ({ settings: { temporal, remote } }: RunView): Span[][] =>
  temporal === null ? [] : [['Workers', `at ${temporal}${remote ? `, through ${remote}` : ''}`]]

export const showChecks = (checks: readonly CheckView[]): Line[] =>
  table(
    checks.map((check) => [
      check.stage,
      failedAsItShould(check) ? 'failed, as it should' : check.result,
      ...(checks.some(({ worker }) => worker)
        ? [check.worker ? `on ${check.worker}` : 'here']
        : []),
      check.command,
    ]),
    '  ',
  )

export function showRuns(runs: readonly RunSummary[], now: number): Line[] {
  if (runs.length === 0) return ['There are no runs yet. Start one with "downbeat run SPEC".']
  return table([
    ['RUN', 'STATUS', 'AGE', 'REPOSITORY', 'TITLE'].map((heading) => styled('dim', heading)),
    ...runs.map((run) => [
      run.id,
      showStatus(run.status, run.headline === 'Merged' ? `${run.status} · merged` : run.status),
      duration(now - run.createdAt),
      run.repoName,
      run.title,
    ]),
  ])
}

export const showTokens = ({ tokens, tokensByRole }: RunView | TaskView): string =>
  tokens === 0 ? '0' : `${inDigits(tokens)} (${rolesInWords(tokensByRole, inDigits)})`

export function describeBase({ base, queued }: RunView): string {
  if (queued?.after) return `the branch of ${quoteTitle(queued.after)}`
  if (queued && base.branch) return base.branch
  return `${base.branch ?? 'a detached HEAD'} at ${base.commit.slice(0, 8)}`
}

export function taskCells({ id, status, label, title, why }: TaskView): Span[] {
  const waits = why !== null && status !== 'failed' && status !== 'held'
  return [id, showStatus(status, label), waits ? `${title} (${why})` : title]
}

export function showTrouble({ id, hold, why }: TaskView): Line[] {
  if (hold === null) return section(`${id} failed`, paragraph(why ?? '', '  '))
  const until = hold.request?.until
  const wait = until ? `With no answer the task is parked ${countdown(until, Date.now())}.` : ''
  return section(`${id} needs you`, [
    ...paragraph(`${hold.text} ${wait}`.trimEnd(), '  '),
    ...bullets(hold.items),
  ])
}

export function showNotice(notice: Notice): Line[] {
  return [
    [styled(notice.tone === 'broken' ? 'red' : 'yellow', notice.title)],
    ...paragraph(detailOf(notice), '  '),
  ]
}

export function detailOf({ detail, until }: Notice): string {
  return detail.replace('{until}', until === null ? 'later' : countdown(until, Date.now()))
}

export function showFindings(findings: readonly PreflightFinding[]): Line[] {
  const styles = { ok: 'green', info: 'dim', warning: 'yellow', error: 'red' } as const
  return findings.flatMap(({ level, text }) =>
    paragraph(text, ' '.repeat(9)).map((line, index) =>
      index === 0 ? [styled(styles[level], level.padEnd(9)), line.slice(9)] : line,
    ),
  )
}
