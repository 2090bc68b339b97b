import { goesOn, type RunView } from '../../shared/views/run.ts'
import { exitCodeFor } from './exit-codes.ts'
import { Progress } from './progress.ts'
import { report } from './report.ts'
import type { Session } from './session.ts'
import { runJson } from './run-json.ts'

interface Terms {
  until?: (run: RunView) => boolean
  /** The command that goes on after an interruption. */
  toGoOn?: string
}

/** Works until the run ends or needs a person, and shows its progress on the way. */
export async function watch(
  { app, terminal, signal }: Session,
  from: RunView,
  { until }: Terms = {},
): Promise<RunView> {
  const runId = from.id
  const plan = await app.call('run.plan', { runId })
  const progress = new Progress(terminal)
  progress.startFrom(from, plan)
  let { planKey } = from
  // Changes are shown in order, though one of them has to wait for the plan.
  let shown = Promise.resolve()
  const onChange = (run: RunView): void => {
    shown = shown.then(async () => {
      if (run.planKey !== planKey) progress.showVersions(await app.call('run.plan', { runId }))
      planKey = run.planKey
      progress.showRun(run)
    })
    // A failure is thrown below, when `shown` is awaited.
    shown.catch(() => {})
  }
  try {
    const run = await app.follow(runId, { signal, onChange, until })
    onChange(run)
    await shown
    return run
  } finally {
    await Promise.allSettled([shown])
    progress.end()
  }
}

/** The same, and if it is interrupted it says how to go on. */
export async function follow(session: Session, from: RunView, terms: Terms = {}): Promise<RunView> {
  const { app, terminal, signal } = session
  try {
    return await watch(session, from, terms)
  } catch (error) {
    if (signal.aborted) {
      terminal.note([
        '',
        'Interrupted. Nothing is lost; to go on, run:',
        `  downbeat ${terms.toGoOn ?? `resume ${from.id}`}`,
      ])
      terminal.result(await runJson(app, from.id), [])
    }
    throw error
  }
}

/** Follows the run, reports where it stopped, and answers with the exit code for that. */
export async function followAndReport(session: Session, from: RunView): Promise<number> {
  const run = await follow(session, from, {
    until: (run) => !goesOn(run),
    // The runs before it are driven too, and an interruption pauses them.
    toGoOn: from.queued?.after ? 'resume --all' : undefined,
  })
  session.terminal.note([''])
  await report(session, run)
  return exitCodeFor(run.status)
}
